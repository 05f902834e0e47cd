"""Three storeys, each importing only from those below. import-linter enforces the order.

Apps         desk, offers, results, search, week: pages, API and admin
Fits         the modules here: `fitting` writes them, `knowledge` reads them back, and `advisor`
             applies them to one request
Mathematics  promotionrank, household, product_types, retrieval: arrays in and out, and no Django
"""
