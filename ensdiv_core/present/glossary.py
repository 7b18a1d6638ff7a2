"""The terms of the app. Its help texts and docs/glossary.md take their sentences from here."""

TERMS = {
    "Aim": "The aim is the score that a team is chosen for, such as accuracy.",
    "Balanced accuracy": "Balanced accuracy is the mean of the classes' recalls, so a rare class "
    "counts as much as a common one.",
    "Cut-off": "The cut-off is the probability from which a row is flagged, that is, given the "
    "positive class.",
    "Diversity": "Classifiers are diverse if they are wrong on different rows.",
    "Double fault": "The double fault is the share of rows that two classifiers both get wrong.",
    "F1": "F1 is the harmonic mean of precision and recall.",
    "Feature": "A feature is a column that the classifiers may use to predict the label.",
    "Fold": "Cross-validation parts the rows into folds, and predicts each fold with classifiers "
    "that were trained on the others.",
    "Held-out rows": "Held-out rows had no part in training or choosing a model, so its score on "
    "them is a fair one.",
    "Label": "The label is the column that holds each row's true class.",
    "Log loss": "Log loss scores probabilities, and lower is better. It punishes a model most for "
    "being sure and wrong.",
    "MCSBFS": "MCSBFS is the Multiple Classifier System Based on Feature Selection: a search that "
    "gives each member of a team its own subset of the features.",
    "Pareto front": "The Pareto front holds the choices that no other beats in both of two "
    "scores. The search keeps such subsets in its Pareto archive.",
    "Pheromone": "Pheromone is a number for each feature that grows when good subsets use it. The "
    "search's ants prefer features with more.",
    "Positive class": "The positive class is the one that you look for, such as the customers who "
    "leave.",
    "Precision": "Precision is the share of the rows predicted positive that really are positive.",
    "Q statistic": "The Q statistic is 1 if two classifiers fail on the same rows, 0 if they fail "
    "independently, and −1 if they never fail together.",
    "Recall": "Recall is the share of the positive rows that are found.",
    "Run": "A run is work that goes on if you leave the page, such as a search. Its results are "
    "kept.",
    "Strong set": "The strong set is six classifiers that fit their own settings to your table.",
    "Team": "A team is a set of classifiers that vote, also called an ensemble. Each of them is a "
    "member.",
    "Verdict": "The verdict says whether a team beats the best single classifier by more than "
    "chance, on held-out rows.",
    "Vote": "A hard vote counts the members' answers, and a soft vote averages their "
    "probabilities. A weighted vote gives more weight to the members that help. Stacking trains a "
    "small logistic regression on their probabilities.",
}


def explain(*terms: str) -> str:
    return " ".join(TERMS[term] for term in terms)


def as_markdown() -> str:
    return "\n".join(f"- **{term}.** {meaning}" for term, meaning in TERMS.items())
