"""What can be evaluated, by the name that `larder evaluate` and the status page know it by."""

from collections.abc import Callable

from evaluation import forecast, navigation, offers
from evaluation.holdout import Holdout
from evaluation.report import Report

SUBJECTS: dict[str, Callable[[Holdout], Report]] = {
    "forecast": forecast.evaluate,
    "navigation": navigation.evaluate,
    "offers": offers.evaluate,
}
