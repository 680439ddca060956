"""The views of the augmentation lab."""
