"""The model contract, one file per model, shared layers, the one trainer and the registry."""
