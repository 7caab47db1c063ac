"""The functions that formulas may call."""

from courseware.course.quantities.base import Quantity
from courseware.course.registry import Registry, functions
from courseware.course.values import Value

QUANTITIES: Registry[Quantity[..., Value]] = Registry(
    [
        *functions(
            f"{__name__}.general",
            "abs_ sqrt exp ln log2 log10 round_ floor_ ceil_ min_ max_ sum_ mean count distinct "
            "sort where highest lowest between one_of shuffled repeat",
        ),
        *functions(f"{__name__}.statistics", "median sd choose gini entropy rss"),
        *functions(f"{__name__}.pictures", "chart numbers close_up ranking roc"),
    ],
    subject_list="QUANTITIES",
)
