"""PromotionRank (Nurmi et al., 2014), Section 4. The paper's categories are product types here.

pool = create_pool(cart_types, list_matches)
pool = expand_pool(pool, co_purchases)
offers = rank_promotions(pairs, pool, rank_scores(pool, co_purchases), co_purchases)
"""
