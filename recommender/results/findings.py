"""What a trial has found so far, in a grocer's words."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.formats import date_format, number_format
from django.utils.functional import cached_property
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from recommender.results.models import Trial
from recommender.results.readings import MEASURES, PRIMARY, Measure, Reading, participants
from recommender.results.statistics import (
    MIN_BUYERS,
    MIN_HOUSEHOLDS,
    WORTHWHILE,
    Estimate,
    Verdict,
)
from shop.core.current import format_money

PERCENT = round(100 * WORTHWHILE)


@dataclass(frozen=True)
class Finding:
    """One measure at one reading."""

    measure: Measure
    week: int
    estimate: Estimate

    @property
    def texts(self) -> dict[str, str]:
        each = self.estimate
        return {
            "personal": self._amount(each.personal),
            "plain": self._amount(each.plain),
            "difference": self._signed(each.difference),
            "low": self._signed(each.low),
            "high": self._signed(each.high),
        }

    @property
    def conclusion(self) -> str:
        return {
            Verdict.HIGHER: _("Higher with personal offers"),
            Verdict.LOWER: _("Lower with personal offers"),
            Verdict.ALIKE: _("Within %d%% either way") % PERCENT,
            Verdict.TOO_EARLY: _("Could be chance"),
        }[self.estimate.verdict]

    def _amount(self, value: float) -> str:
        if self.measure.is_money:
            return format_money(round(value))
        return number_format(f"{value:.2f}")

    def _signed(self, value: float) -> str:
        return ("\N{MINUS SIGN}" if value < 0 else "+") + self._amount(abs(value))


class Findings:
    def __init__(self, trial: Trial, now: datetime) -> None:
        self.trial, self.is_running = trial, trial.runs_at(now)
        self.readings = list(map(Reading.from_json, trial.readings))
        self.latest = self.readings[-1] if self.readings else None
        self.primary = self.latest.primary if self.latest else None
        self.verdict = self.primary.verdict if self.primary else Verdict.TOO_EARLY

    @cached_property
    def households(self) -> dict[str, int]:
        """In each group: so far, or at the last reading of a trial that is over."""
        if self.latest and not self.is_running:
            personal, plain = self.latest.personal_households, self.latest.plain_households
            return {"personal": personal, "plain": plain}
        ids = participants(self.trial).values_list("household", flat=True)
        plain = sum(map(self.trial.is_plain, ids))
        return {"personal": len(ids) - plain, "plain": plain}

    @property
    def measures(self) -> list[Finding]:
        """At the latest reading, the primary one first."""
        if self.latest is None:
            return []
        found = ((each, self.latest.estimates[each.name]) for each in MEASURES)
        return [Finding(each, self.latest.week, estimate) for each, estimate in found if estimate]

    @property
    def weeks(self) -> list[Finding]:
        return [Finding(PRIMARY, each.week, each.primary) for each in self.readings if each.primary]

    @property
    def headline(self) -> str:
        return {
            Verdict.HIGHER: _("The personal ranking sells more offers"),
            Verdict.LOWER: _("The plain ranking sells more offers"),
            Verdict.ALIKE: _("The two rankings sell about the same"),
            Verdict.TOO_EARLY: _("Too early to tell") if self.is_running else _("No clear result"),
        }[self.verdict]

    @property
    def explanation(self) -> str:
        sentences = [self._evidence(), self._what_is_needed()]
        if self.is_running and (moment := self.trial.next_reading_at):
            sentences.append(_("The next reading is on %s.") % date_format(localtime(moment)))
        return " ".join(filter(None, sentences))

    def _evidence(self) -> str:
        if self.latest is None:
            if self.is_running:
                return _("The groups are compared at the end of each week.")
            return _("It was stopped before the end of its first week.")
        if self.primary is None:
            return _(
                "A comparison needs %(least)d households in each group, and %(buyers)d in all that "
                "bought on offer. The groups had %(personal)d and %(plain)d."
            ) % {
                "least": MIN_HOUSEHOLDS,
                "buyers": MIN_BUYERS,
                "personal": self.latest.personal_households,
                "plain": self.latest.plain_households,
            }
        return (
            _(
                "A household bought %(personal)s products on offer a week with personal offers, "
                "and %(plain)s with the plain ranking. The true difference is very likely between "
                "%(low)s and %(high)s."
            )
            % self.weeks[-1].texts
        )

    def _what_is_needed(self) -> str:
        if not (self.latest and self.primary and self.verdict == Verdict.TOO_EARLY):
            return ""
        has = self.latest.households
        times = self.primary.households_needed / has
        if times < 1.5:
            return _("A little more shopping should settle it.")
        return _(
            "To show a difference of %(percent)d%% would take roughly %(times)d times as many "
            "households as the %(has)d so far. More weeks help too, but less."
        ) % {"percent": PERCENT, "times": round(float(f"{times:.2g}")), "has": has}
