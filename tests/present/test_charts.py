from ensdiv_core import choose_team, plots
from tests.team.own_models import simulated


def test_an_accuracy_axis_ends_at_100_percent():
    truth, models = simulated(60)
    team = choose_team(truth, models | {"perfect": truth}, aim="accuracy")
    assert max(plots.classifier_map(team).layout.yaxis.range) == 1


def test_a_model_that_is_sure_and_wrong_does_not_flatten_the_others():
    truth, models = simulated(60)
    assert plots.classifier_map(choose_team(truth, models)).layout.yaxis.type is None
    sure = models["rf"] == models["rf"].max(axis=1, keepdims=True)
    team = choose_team(truth, models | {"tree": sure * 1.0}, vote="stacked")
    assert plots.classifier_map(team).layout.yaxis.type == "log"


def test_the_pairs_and_the_errors_are_plotted_under_the_models_names():
    team = choose_team(*simulated(60))
    assert plots.pairs(team).layout.xaxis.ticktext == ("rf", "svm", "net_1")
    *models, last = plots.errors(team).layout.yaxis.ticktext
    assert ({name.split()[0] for name in models}, last) == ({"rf", "svm", "net_1"}, "The team")
