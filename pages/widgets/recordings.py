def recordings() -> None:
    pass
