"""What a time limit left out of a team's training, and how users are told."""

from collections.abc import Sequence

from msgspec import Struct

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.messages import Message, joined, paragraph


class Omissions(Struct, frozen=True):
    seconds: float
    """The limit."""
    left_out: list[str]
    """The names of the candidates that are not among the predictions."""
    training_rows: dict[str, int]
    """By name, for those that the limit held to a sample."""
    folds: int
    all_folds: int
    scored_rows: int
    all_scored_rows: int
    not_tuned: Sequence[str] = ()
    tuned_less: Sequence[str] = ()
    """These two are names too. The latter got fewer trials than with no limit."""

    @property
    def notices(self) -> tuple[Message, ...]:
        """One paragraph, or nothing if the limit changed nothing."""
        if not (sentences := self._sentences()):
            return ()
        lead = Message("The time limit of {n:,g} s cut the training short.", n=self.seconds)
        return (paragraph(lead, *sentences),)

    def _sentences(self) -> list[Message]:
        samples = [
            Message("{name} on {n:,}", name=title_of(name), n=n_rows)
            for name, n_rows in self.training_rows.items()
        ]
        if_true = {
            Message(
                "These classifiers are left out: {names}.",
                names=joined(map(title_of, self.left_out)),
            ): self.left_out,
            Message("These are trained on fewer rows: {samples}.", samples=samples): samples,
            Message(
                "These are not tuned: {names}.", names=joined(map(title_of, self.not_tuned))
            ): self.not_tuned,
            Message(
                "These are tuned with fewer trials: {names}.",
                names=joined(map(title_of, self.tuned_less)),
            ): self.tuned_less,
            Message(
                "Of the {n_folds} folds, {n:# is|# are} used.", n=self.folds, n_folds=self.all_folds
            ): self.folds < self.all_folds,
            Message(
                "The scores come from {n:,} rows instead of {n_all:,}.",
                n=self.scored_rows,
                n_all=self.all_scored_rows,
            ): self.scored_rows < self.all_scored_rows,
        }
        return [sentence for sentence, applies in if_true.items() if applies]
