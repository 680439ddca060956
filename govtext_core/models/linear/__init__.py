"""The linear model over character n-grams, and its variants."""
