"""English that earlier releases stored keeps its every letter, and also reads in Chinese."""

import re
import shutil
from functools import partial
from pathlib import Path

import pytest

from ensdiv_core import set_language
from ensdiv_core.earlier_sentences import rebuilt, rebuilt_decision, rebuilt_name
from ensdiv_core.runs import formats
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.store import Store
from tests.pseudo_language import english_sentences

ASSETS = Path(__file__).with_name("assets")


@pytest.mark.parametrize(
    ("rebuild", "english", "chinese"),
    [
        (
            rebuilt,
            "A team of 5 on 1 column has 80.0% held-out F1 for “Forest”",
            "5个成员、使用1列的集成，在留出样本上“Forest”类F1为80.0%",
        ),
        (
            rebuilt,
            "Random forest has the highest held-out recall on Wine. v2: 9.5%. It is clearly ahead "
            "of Information gain, LDA and Tree, given how many were compared.",
            "在Wine. v2上，随机森林的留出查全率最高，为9.5%。考虑到参与比较的方法数量，"
            "该方法仍显著优于信息增益、LDA和决策树。",
        ),
        (rebuilt, "1,234 matches are found. Some new words.", "找到1,234个匹配。Some new words."),
        (rebuilt, "1 matches are found.", "1 matches are found."),
        (rebuilt, "1.2.3 matches are found.", "1.2.3 matches are found."),
        (rebuilt, "{n} is no number.", "{n} is no number."),
        (
            partial(rebuilt_name, kind="search"),
            "{a}.csv: published, weighted, 10 columns",
            "{a}.csv：原论文、加权、10列",
        ),
        (partial(rebuilt_name, kind="comparison"), "Final, by Li", "Final, by Li"),
        (partial(rebuilt_name, kind="matching"), "v1.2 and v1.3", "v1.2 and v1.3"),
        (partial(rebuilt_name, kind="search"), "a.csv and b.csv", "a.csv and b.csv"),
        (
            rebuilt_decision,
            "A recall of 80.0%; but the cut-off is set by hand. A row is flagged as “Yes” if its "
            "probability is 12.5% or more.",
            "查全率达到80.0%；但决策阈值为手动设定。样本属于“Yes”的概率不低于12.5%时，即标记为该类。",
        ),
        (
            rebuilt_decision,
            "The least cost, by a matrix of costs. Each row gets its most likely class.",
            "代价最小（按代价矩阵计算）。每个样本判为最可能的类别。",
        ),
    ],
)
def test_a_sentence_is_rebuilt_or_stays_as_written(rebuild, english, chinese):
    set_language("zh")
    assert (rebuild(english), str(rebuild(english))) == (english, chinese)


@pytest.mark.parametrize("store", sorted(ASSETS.glob("store-[1-5]")), ids=lambda path: path.name)
def test_the_runs_of_every_earlier_store_read_in_chinese(store, home):
    shutil.copytree(store, home)
    set_language("zh")
    runs = Store().runs()
    texts = [text for run in runs for text in (run.name, run.headline)]
    for run in runs:
        if run.kind == "search":
            texts += formats.read_task(Store().files, searches.Request.of(run).task)[0].notices
    assert all(re.search("[一-鿿]", str(run.headline)) for run in runs)
    assert english_sentences(list(map(str, texts))) == []
