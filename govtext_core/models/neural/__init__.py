"""Networks that learn their own word vectors, and the training loop of every network."""
