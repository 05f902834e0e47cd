"""PromotionRank (Nurmi et al., 2014), Section 4; see docs/methods/promotionrank.md.

ranking = rank(assortment, pairs, shopper, settings)
five = choose_five(ranking, is_open)
"""
