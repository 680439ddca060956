"""Normalising, masking, segmenting, n-grams and word vectors."""
