"""The bulletin that an office writes each week or month. It needs no model."""
