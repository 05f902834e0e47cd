from collections import Counter
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from hypothesis import example, given, settings
from hypothesis import strategies as st

from shop.pricing.arithmetic import divide, split
from shop.pricing.quote import Delivery, quote
from shop.pricing.terms import MULTIBUYS, PRICE_CUTS, PRODUCT_KINDS, Kind, Line, Offer

# Round prices make ties, and tiny ones make rounding matter.
PRICES = st.sampled_from([0, 100, 200, 300]) | st.integers(1, 12) | st.integers(50, 900)


@st.composite
def offers(draw, pk, kinds):
    buy = draw(st.integers(2, 4))
    return Offer(
        pk,
        draw(st.sampled_from(kinds)),
        percent=Decimal(draw(st.sampled_from(["5", "10", "12.5", "33.333", "50", "100"]))),
        amount=draw(PRICES),
        buy=buy,
        pay=draw(st.integers(1, buy - 1)),
        min_spend=draw(st.sampled_from([0, 0, 0, 500, 3000])),
        code=draw(st.sampled_from(["", "", f"CODE{pk}"])),
    )


@st.composite
def carts(draw, kinds=tuple(Kind)):
    book = [draw(offers(pk, kinds)) for pk in range(draw(st.integers(2, 7)))]
    lines = []
    for pk in range(draw(st.integers(1, 6))):
        per = draw(st.sampled_from([1, 1, 1, 1, 1, 454, 1000]))
        quantity = draw(st.integers(1, 9 if per == 1 else 3000))
        rate = Decimal(draw(st.sampled_from(["0", "7", "8.25", "100"])))
        covering = tuple(offer for offer in book if draw(st.integers(0, 2)) < 2)
        lines.append(Line(pk, draw(PRICES), quantity, per, rate, covering))
    return lines


def keeping(kinds, lines):
    return [
        replace(line, offers=tuple(offer for offer in line.offers if offer.kind in kinds))
        for line in lines
    ]


def unit_by_unit(lines):
    """What product offers take off each line, by the four steps of docs/reference/pricing.md."""
    spend = sum(line.subtotal for line in lines)
    open_to = {line: [o for o in line.offers if o.min_spend <= spend] for line in lines}
    free = [line for line in lines if line.per == 1 for _ in range(line.quantity)]
    free.sort(key=lambda line: (-line.price, line.product_id))
    multibuys = {offer for line in lines for offer in open_to[line] if offer.kind in MULTIBUYS}
    discounts, left_out = Counter(), set()

    def best_cut(line, quantity):
        cuts = [(line.cut(o, quantity), -o.id) for o in open_to[line] if o.kind in PRICE_CUTS]
        return max(cuts, default=(0, 0))

    def proposal(offer):
        units = [u for u in free if offer in open_to[u] and (offer, u) not in left_out][: offer.buy]
        prices = [unit.price for unit in units]
        paid = sum(prices[: offer.pay]) if offer.kind is Kind.N_FOR_M else offer.amount
        return sum(prices) - paid if len(units) == offer.buy else 0, -offer.id, offer, units

    while multibuys and (best := max(map(proposal, multibuys)))[0] > 0:
        saving, rank, offer, units = best
        group, have = Counter(units), Counter(free)
        repeats = min(have[line] // count for line, count in group.items())
        cuts = {line: cut for line in group if (cut := best_cut(line, have[line]))[0]}
        lost = {
            line: amount - best_cut(line, have[line] - group[line] * repeats)[0]
            for line, (amount, _) in cuts.items()
        }
        if cuts and (sum(lost.values()), max(r for _, r in cuts.values())) > (
            saving * repeats,
            rank,
        ):
            left_out.add((offer, max(lost, key=lambda line: Fraction(lost[line], group[line]))))
            continue
        shares = split(saving, [line.price * count for line, count in group.items()])
        for _ in range(repeats):
            discounts.update(dict(zip(group, shares, strict=True)))
            for unit in units:
                free.remove(unit)
    return [
        discounts[line] + best_cut(line, free.count(line) if line.per == 1 else line.quantity)[0]
        for line in lines
    ]


@settings(max_examples=400)
@given(carts(kinds=sorted(PRODUCT_KINDS) + sorted(MULTIBUYS)))
def test_fast_grouping_equals_reading_the_specification_unit_by_unit(lines):
    assert [line.discount for line in quote(lines).lines] == unit_by_unit(lines)


@given(carts())
def test_no_line_is_negative_or_above_its_undiscounted_price(lines):
    for priced in quote(lines).lines:
        assert 0 <= priced.tax <= priced.total <= priced.spend <= priced.subtotal
        assert all(share.amount > 0 for share in priced.shares)


@given(carts(), st.booleans(), st.sampled_from([0, 495]))
def test_shares_and_lines_add_up(lines, included, fee):
    priced = quote(lines, tax_included=included, delivery=Delivery(fee, Decimal(19)))
    delivery = priced.delivery_fee + (0 if included else priced.delivery_tax)
    assert priced.total == sum(line.total for line in priced.lines) + delivery
    assert priced.delivery_fee + (priced.waiver.amount if priced.waiver else 0) == fee
    for line in priced.lines:
        assert sum(share.amount for share in line.shares) == line.discount


@given(carts(), st.randoms(use_true_random=False))
def test_the_order_of_adding_never_matters(lines, random):
    shuffled = [
        replace(line, offers=tuple(random.sample(line.offers, len(line.offers))))
        for line in random.sample(lines, len(lines))
    ]
    before, after = (
        {each.line.product_id: (each.total, each.shares) for each in quote(cart).lines}
        for cart in (lines, shuffled)
    )
    assert before == after


TWO_FOR_1_84 = Offer(1, Kind.N_FOR_PRICE, buy=2, amount=184)
TEN_PERCENT = Offer(2, Kind.PERCENT_OFF, percent=Decimal(10))


@given(carts())
@example([Line(1, 102, 100, offers=(TWO_FOR_1_84, TEN_PERCENT))])  # 0.20 a pair against 0.204
def test_a_cart_is_never_dearer_than_with_its_price_cuts_alone(lines):
    assert quote(lines).total <= quote(keeping(PRICE_CUTS, lines)).total


@given(carts())
def test_a_line_gets_one_basket_discount_without_a_code_and_then_one_with(lines):
    for priced in quote(lines).lines:
        coded = [bool(share.offer.code) for share in priced.basket_shares]
        assert coded in ([], [False], [True], [False, True])


@given(carts(), st.integers(0, 900))
def test_a_was_price_lowers_the_claim_and_never_changes_the_total(lines, was):
    raised = quote([replace(line, was=was if was < line.price else None) for line in lines])
    assert raised.total == quote(lines).total
    assert 0 <= raised.saving <= raised.discount


@given(st.integers(0, 10**6), st.lists(st.integers(0, 10**4), min_size=1).filter(any))
def test_a_split_is_exact_and_within_a_cent_of_proportional(amount, weights):
    shares = split(amount, weights)
    assert sum(shares) == amount
    for share, weight in zip(shares, weights, strict=True):
        assert abs(share - Fraction(amount * weight, sum(weights))) < 1


@given(st.integers(0, 10**9), st.sampled_from([2, 100, 454, 1000]))
def test_halves_round_up(numerator, denominator):
    exact = Decimal(numerator) / denominator
    assert divide(numerator, denominator) == exact.quantize(1, ROUND_HALF_UP)
