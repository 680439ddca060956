"""The router: a model with its confidence and policy, and how it is stored."""
