"""Krait cannot look into another process. `-m asyncio` imports these names even for its prompt."""


class FrameInfo:
    pass


class RemoteUnwinder:
    def __init__(self, pid: int, **options: bool) -> None:
        raise RuntimeError("Krait cannot inspect another process")
