"""The sentences that the method paragraphs of a team, a search and a comparison share."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from ensdiv_core.compare.results import folds_by
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.messages import Message, joined, paragraph
from ensdiv_core.present.comparison.references import Bibliography
from ensdiv_core.present.scores import scope_of_rates
from ensdiv_core.present.search.sentences import METHOD_NAMES, PRESET_NAMES
from ensdiv_core.search.presets import PUBLISHED_SVM
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.features import MANY_VALUES
from ensdiv_core.tables.task import Task

STUDYS_SVM = Message("an RBF SVM with {settings}", settings=PUBLISHED_SVM.describe())
ONLY_THE_TRAINING_PART = Message(
    "Preprocessing and every choice of features or settings used only the training part of each "
    "fold."
)


@dataclass(frozen=True)
class MethodParagraph:
    text: Message
    references: list[str]

    @property
    def with_references(self) -> Message:
        if not self.references:
            return self.text
        references = "\n".join(self.references)
        return Message("{text}\n\n{references}", text=self.text, references=references)


def data(name: str, task: Task) -> Message:
    sizes = [Message("{n:,} “{name}”", n=n, name=name) for name, n in task.class_counts.items()]
    table = Message(
        "The table {table} has {n_rows:# row|# rows}, and its label is “{label}” ({sizes}).",
        table=name,
        n_rows=len(task.y),
        label=task.label,
        sizes=joined(sizes),
    )
    return paragraph(table, scope_of_rates(task))


def validation(split_by: str, n_folds: int) -> Message:
    """Name the way of splitting, as a part of a sentence."""
    return {
        "class": Message("stratified {n}-fold cross-validation", n=n_folds),
        "group": Message(
            "{n}-fold cross-validation that keeps each group of rows in one fold", n=n_folds
        ),
        "time": Message("{n} folds by time, each predicted from the rows before it", n=n_folds),
    }[split_by]


def folds(task: Task, n_folds: int, seed: int) -> Message:
    one_split = Message("one split into training and test rows")
    return Message(
        "From {n:# feature|# features}, held-out predictions were made by {validation} "
        "(seed {seed}).",
        n=len(task.features),
        validation=validation(folds_by(task), n_folds) if n_folds > 1 else one_split,
        seed=seed,
    )


def encoding(kinds: Container[str]) -> list[Message]:
    """Say how the columns were encoded that are neither numbers nor plain categories."""
    sentences = {
        ("text", "many-valued"): Message(
            "Text, and categories with more than {n} values, were replaced by the scores of linear "
            "SVMs and naive Bayes on their hashed n-grams, cross-fitted within the training part.",
            n=MANY_VALUES,
        ),
        ("date",): Message(
            "Dates were replaced by their time, month, day, weekday and hour, and by the gaps "
            "between them."
        ),
    }
    return [text for about, text in sentences.items() if any(kind in kinds for kind in about)]


def classifier(classifier: Classifier, name: str, sources: Bibliography) -> Message:
    """Describe a classifier from its entry in the registry. It needs no reference or details."""
    learner, name = classifier.learner, sources.with_citation(name, classifier.key)
    if learner.fit:
        return Message(
            "{method} ({description}) took its settings from the training part.",
            method=name,
            description=learner.title,
        )
    settings = classifier.describe()
    if not settings:
        return Message("{method} had its library's default settings.", method=name)
    if details := learner.details:
        return Message(
            "{method} had {settings}; {details}.", method=name, settings=settings, details=details
        )
    return Message("{method} had {settings}.", method=name, settings=settings)


def search(
    settings: Settings,
    methods: Sequence[str],
    sources: Bibliography,
    base: Classifier | None = None,
) -> Message:
    """Describe MCSBFS. `base` is the user's own choice of the members' classifier."""
    preset = Message(
        "MCSBFS ({source}) ran by the {methods} {n:method|methods} with the {preset} preset, "
        "version {version}.",
        source=sources.cite("mcsbfs"),
        methods=joined(METHOD_NAMES[method] for method in methods),
        n=len(methods),
        preset=PRESET_NAMES[settings.preset],
        version=settings.version,
    )
    if base:
        members = paragraph(
            Message("Each member is {classifier}.", classifier=base.name),
            classifier(base, base.name, sources),
        )
    elif settings.behaviour.base:
        members = Message("Each member is {svm}, and the team votes by majority.", svm=STUDYS_SVM)
    else:
        members = Message(
            "That preset is ensdiv's own variant, which chooses a learner for each member and "
            "averages the members' log-odds."
        )
    return paragraph(preset, members)


def software(versions: Sequence[str]) -> Message:
    if not versions:
        return Message("The software was ensdiv; this run did not record its versions.")
    return Message("The software was {versions}.", versions=joined(versions))
