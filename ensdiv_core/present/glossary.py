"""The terms of the app. Its glossary and its help texts take their sentences from here."""

from typing import NamedTuple

from ensdiv_core.messages import Message, paragraph, tr


class Term(NamedTuple):
    title: Message
    meaning: Message


TERMS = {
    "advice": Term(
        Message("Advice"),
        Message(
            "The advice says what to use: the team, the best single classifier, or nothing. It "
            "names the better bet, even where the verdict proves nothing."
        ),
    ),
    "aim": Term(
        Message("Aim"), Message("The aim is the score that a team is chosen for, such as accuracy.")
    ),
    "colony": Term(
        Message("Ant colony"),
        Message(
            "An ant colony is a search in which simulated ants try many feature subsets, and are "
            "drawn to the features of good ones."
        ),
    ),
    "balanced_accuracy": Term(
        Message("Balanced accuracy"),
        Message(
            "Balanced accuracy is the mean of the classes' recalls, so a rare class counts as much "
            "as a common one."
        ),
    ),
    "base_classifier": Term(
        Message("Base classifier"),
        Message("A base classifier is the kind of classifier that a team's member is."),
    ),
    "cut_off": Term(
        Message("Cut-off"),
        Message(
            "The cut-off is the probability from which a row is flagged, that is, given the "
            "positive class."
        ),
    ),
    "diversity": Term(
        Message("Diversity"),
        Message("Classifiers are diverse if they are wrong on different rows."),
    ),
    "double_fault": Term(
        Message("Double fault"),
        Message("The double fault is the share of rows that two classifiers both get wrong."),
    ),
    "f1": Term(Message("F1"), Message("F1 is the harmonic mean of precision and recall.")),
    "fair_score": Term(
        Message("Fair score"),
        Message(
            "A fair score includes the choosing: the model was picked on some rows and scored on "
            "others. Expect about this score on new rows."
        ),
    ),
    "false_alarm_rate": Term(
        Message("False alarm rate"),
        Message("The false alarm rate is the share of the negative rows that are flagged."),
    ),
    "feature": Term(
        Message("Feature"),
        Message("A feature is a column that the classifiers may use to predict the label."),
    ),
    "feature_subset": Term(
        Message("Feature subset"),
        Message("A feature subset is the part of the features that one member may use."),
    ),
    "fold": Term(
        Message("Fold"),
        Message(
            "Cross-validation parts the rows into folds, and predicts each fold with classifiers "
            "that were trained on the others."
        ),
    ),
    "guessing": Term(
        Message("Guessing"),
        Message("Guessing gives every row the same answer, from the classes' shares alone."),
    ),
    "held_out_rows": Term(
        Message("Held-out rows"),
        Message(
            "Held-out rows had no part in training or choosing a model, so its score on them is a "
            "fair one."
        ),
    ),
    "label": Term(
        Message("Label"), Message("The label is the column that holds each row's true class.")
    ),
    "log_loss": Term(
        Message("Log loss"),
        Message(
            "Log loss scores probabilities, and lower is better. It punishes a model most for "
            "being sure and wrong."
        ),
    ),
    "mcsbfs": Term(
        Message("MCSBFS"),
        Message(
            "MCSBFS is the Multiple Classifier System Based on Feature Selection: a search that "
            "gives each member of a team its own subset of the features."
        ),
    ),
    "miss_rate": Term(
        Message("Miss rate"),
        Message("The miss rate is the share of the positive rows that are not flagged."),
    ),
    "own_score": Term(
        Message("Own score"),
        Message(
            "An own score is that of one given model, on the rows that also guided its choice. "
            "The best of many own scores is partly lucky."
        ),
    ),
    "pareto_front": Term(
        Message("Pareto front"),
        Message(
            "The Pareto front holds the choices that no other beats in both of two scores. The "
            "search keeps such subsets in its Pareto archive."
        ),
    ),
    "pheromone": Term(
        Message("Pheromone"),
        Message(
            "Pheromone is a number for each feature that grows when good subsets use it. The "
            "search's ants prefer features with more."
        ),
    ),
    "positive_class": Term(
        Message("Positive class"),
        Message(
            "The positive class is the one that you look for, such as the customers who leave."
        ),
    ),
    "precision": Term(
        Message("Precision"),
        Message("Precision is the share of the rows predicted positive that really are positive."),
    ),
    "q_statistic": Term(
        Message("Q statistic"),
        Message(
            "The Q statistic is 1 if two classifiers fail on the same rows, 0 if they fail "
            "independently, and −1 if they never fail together."
        ),
    ),
    "recall": Term(
        Message("Recall"), Message("Recall is the share of the positive rows that are found.")
    ),
    "record_matching": Term(
        Message("Record matching"),
        Message(
            "Record matching, or entity resolution, finds the records that describe the same thing."
        ),
    ),
    "run": Term(
        Message("Run"),
        Message(
            "A run is work that goes on if you leave the page, such as a search. Its results are "
            "kept."
        ),
    ),
    "strong_set": Term(
        Message("Strong set"),
        Message("The strong set is six classifiers that fit their own settings to your table."),
    ),
    "team": Term(
        Message("Team"),
        Message(
            "A team is a set of classifiers that vote, also called an ensemble. Each of them is a "
            "member."
        ),
    ),
    "verdict": Term(
        Message("Verdict"),
        Message(
            "The verdict says whether a team beats the best single classifier by more than chance."
        ),
    ),
    "vote": Term(
        Message("Vote"),
        Message(
            "A hard vote counts the members' answers, and a soft vote averages their "
            "probabilities. A weighted vote gives more weight to the members that help. Stacking "
            "trains a small logistic regression on their probabilities."
        ),
    ),
}


def explain(*ids: str) -> Message:
    """Give the meanings of the terms with these ids."""
    return paragraph(*(TERMS[id_].meaning for id_ in ids))


def as_markdown() -> str:
    entries = (
        tr("**{term}.** {meaning}", term=title, meaning=meaning)
        for title, meaning in TERMS.values()
    )
    return "\n".join(f"- {entry}" for entry in entries)
