"""The account that a reader gives of what it dropped or mended."""


class Notes(list[str]):
    """Sentences for the user."""

    def dropped(self, count: int, noun: str, why: str) -> None:
        """Say that `count` things were dropped, unless none was."""
        if count:
            self.append(f"Dropped {counted(count, noun)} {why}.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
