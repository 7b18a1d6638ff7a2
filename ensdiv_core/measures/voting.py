"""The majority vote of a team."""


def voting_size(members: int) -> int:
    """How many of a team's members vote: its largest odd prefix."""
    return max(0, members - 1 + members % 2)
