"""The sources of the methods. docs/sources.md lists the same ones."""

from typing import NamedTuple

from ensdiv_core.messages import Message


class Reference(NamedTuple):
    cited_as: str
    in_full: str


REFERENCES = {  # untranslated
    "mcsbfs": Reference(
        "Liu et al. 2017",
        "Liu, Y., Diao, X., Cao, J. et al. (2017). A method for entity resolution in high "
        "dimensional data using ensemble classifiers. Mathematical Problems in Engineering, "
        "2017, article 4953280.",
    ),
    "fsbaco": Reference(
        "Cao et al. 2010",
        Message(
            "Cao, Diao, Du et al. (2010). Binggong Xuebao (Acta Armamentarii), 31(9), 1222–1227. "
            "In Chinese; as cited by the MCSBFS study."
        ),
    ),
    "relieff": Reference(
        "Kononenko 1994",
        "Kononenko, I. (1994). Estimating attributes: analysis and extensions of RELIEF. European "
        "Conference on Machine Learning, 171–182.",
    ),
    "adaboost": Reference(
        "Zhu et al. 2009",
        "Zhu, J., Zou, H., Rosset, S. and Hastie, T. (2009). Multi-class AdaBoost. Statistics and "
        "Its Interface, 2(3), 349–360.",
    ),
    "random-forest": Reference(
        "Breiman 2001", "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32."
    ),
    "extra-trees": Reference(
        "Geurts et al. 2006",
        "Geurts, P., Ernst, D. and Wehenkel, L. (2006). Extremely randomized trees. Machine "
        "Learning, 63(1), 3–42.",
    ),
    "xgboost": Reference(
        "Chen and Guestrin 2016",
        "Chen, T. and Guestrin, C. (2016). XGBoost: a scalable tree boosting system. ACM SIGKDD "
        "International Conference on Knowledge Discovery and Data Mining, 785–794.",
    ),
    "gbdt": Reference(
        "Friedman 2001",
        "Friedman, J. H. (2001). Greedy function approximation: a gradient boosting machine. "
        "Annals of Statistics, 29, 1189–1232.",
    ),
    "lightgbm": Reference(
        "Ke et al. 2017",
        "Ke, G., Meng, Q., Finley, T. et al. (2017). LightGBM: a highly efficient gradient "
        "boosting decision tree. Advances in Neural Information Processing Systems, 30.",
    ),
    "catboost": Reference(
        "Prokhorenkova et al. 2018",
        "Prokhorenkova, L., Gusev, G., Vorobev, A., Dorogush, A. V. and Gulin, A. (2018). "
        "CatBoost: unbiased boosting with categorical features. Advances in Neural Information "
        "Processing Systems, 31.",
    ),
    "optuna": Reference(
        "Akiba et al. 2019",
        "Akiba, T., Sano, S., Yanase, T., Ohta, T. and Koyama, M. (2019). Optuna: a "
        "next-generation hyperparameter optimization framework. ACM SIGKDD International "
        "Conference on Knowledge Discovery and Data Mining, 2623–2631.",
    ),
    "smote": Reference(
        "Chawla et al. 2002",
        "Chawla, N. V., Bowyer, K. W., Hall, L. O. and Kegelmeyer, W. P. (2002). SMOTE: synthetic "
        "minority over-sampling technique. Journal of Artificial Intelligence Research, 16, "
        "321–357.",
    ),
    "bagging": Reference(
        "Breiman 1996", "Breiman, L. (1996). Bagging predictors. Machine Learning, 24(2), 123–140."
    ),
    "random-subspace": Reference(
        "Ho 1998",
        "Ho, T. K. (1998). The random subspace method for constructing decision forests. IEEE "
        "Transactions on Pattern Analysis and Machine Intelligence, 20(8), 832–844.",
    ),
    "stacking": Reference(
        "Wolpert 1992",
        "Wolpert, D. H. (1992). Stacked generalization. Neural Networks, 5(2), 241–259.",
    ),
    "knora-u": Reference(
        "Ko et al. 2008",
        "Ko, A. H. R., Sabourin, R. and Britto, A. S. (2008). From dynamic classifier selection to "
        "dynamic ensemble selection. Pattern Recognition, 41(5), 1718–1731.",
    ),
    "weighted vote": Reference(
        "Caruana et al. 2004",
        "Caruana, R., Niculescu-Mizil, A., Crew, G. and Ksikes, A. (2004). Ensemble selection from "
        "libraries of models. International Conference on Machine Learning.",
    ),
    "t-test": Reference(
        "Nadeau and Bengio 2003",
        "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine "
        "Learning, 52(3), 239–281.",
    ),
    "ranks": Reference(
        "Demšar 2006",
        "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
        "Journal of Machine Learning Research, 7, 1–30.",
    ),
    "holm": Reference(
        "Holm 1979",
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics, 6(2), 65–70.",
    ),
}


class Bibliography:
    """Collects the references that one text cites."""

    def __init__(self) -> None:
        self._cited: set[Reference] = set()

    def cite(self, key: str) -> str:
        """Add a reference to the list, and give its authors and year."""
        self._cited.add(REFERENCES[key])
        return REFERENCES[key].cited_as

    def with_citation(self, name: str, key: str) -> str:
        """Give a method's name with its citation, or alone if it has no reference."""
        if key not in REFERENCES:
            return name
        return Message("{name} ({source})", name=name, source=self.cite(key))

    @property
    def in_full(self) -> list[str]:
        return sorted(reference.in_full for reference in self._cited)
