"""The terms of the app. Its help texts and docs/glossary.md take their sentences from here."""

from ensdiv_core.messages import Message, paragraph, tr

TERMS: dict[str, Message] = {
    Message("Aim"): Message("The aim is the score that a team is chosen for, such as accuracy."),
    Message("Balanced accuracy"): Message(
        "Balanced accuracy is the mean of the classes' recalls, so a rare class counts as much as "
        "a common one."
    ),
    Message("Cut-off"): Message(
        "The cut-off is the probability from which a row is flagged, that is, given the positive "
        "class."
    ),
    Message("Diversity"): Message("Classifiers are diverse if they are wrong on different rows."),
    Message("Double fault"): Message(
        "The double fault is the share of rows that two classifiers both get wrong."
    ),
    Message("F1"): Message("F1 is the harmonic mean of precision and recall."),
    Message("Feature"): Message(
        "A feature is a column that the classifiers may use to predict the label."
    ),
    Message("Fold"): Message(
        "Cross-validation parts the rows into folds, and predicts each fold with classifiers that "
        "were trained on the others."
    ),
    Message("Held-out rows"): Message(
        "Held-out rows had no part in training or choosing a model, so its score on them is a fair "
        "one."
    ),
    Message("Label"): Message("The label is the column that holds each row's true class."),
    Message("Log loss"): Message(
        "Log loss scores probabilities, and lower is better. It punishes a model most for being "
        "sure and wrong."
    ),
    Message("MCSBFS"): Message(
        "MCSBFS is the Multiple Classifier System Based on Feature Selection: a search that gives "
        "each member of a team its own subset of the features."
    ),
    Message("Pareto front"): Message(
        "The Pareto front holds the choices that no other beats in both of two scores. The search "
        "keeps such subsets in its Pareto archive."
    ),
    Message("Pheromone"): Message(
        "Pheromone is a number for each feature that grows when good subsets use it. The search's "
        "ants prefer features with more."
    ),
    Message("Positive class"): Message(
        "The positive class is the one that you look for, such as the customers who leave."
    ),
    Message("Precision"): Message(
        "Precision is the share of the rows predicted positive that really are positive."
    ),
    Message("Q statistic"): Message(
        "The Q statistic is 1 if two classifiers fail on the same rows, 0 if they fail "
        "independently, and −1 if they never fail together."
    ),
    Message("Recall"): Message("Recall is the share of the positive rows that are found."),
    Message("Run"): Message(
        "A run is work that goes on if you leave the page, such as a search. Its results are kept."
    ),
    Message("Strong set"): Message(
        "The strong set is six classifiers that fit their own settings to your table."
    ),
    Message("Team"): Message(
        "A team is a set of classifiers that vote, also called an ensemble. Each of them is a "
        "member."
    ),
    Message("Verdict"): Message(
        "The verdict says whether a team beats the best single classifier by more than chance, on "
        "held-out rows."
    ),
    Message("Vote"): Message(
        "A hard vote counts the members' answers, and a soft vote averages their probabilities. A "
        "weighted vote gives more weight to the members that help. Stacking trains a small "
        "logistic regression on their probabilities."
    ),
}


def explain(*terms: str) -> Message:
    """Give the meanings of the terms. A term's English name is its id, in every language."""
    return paragraph(*(TERMS[term] for term in terms))


def as_markdown() -> str:
    entries = (tr("**{term}.** {meaning}", term=term, meaning=TERMS[term]) for term in TERMS)
    return "\n".join(f"- {entry}" for entry in entries)
