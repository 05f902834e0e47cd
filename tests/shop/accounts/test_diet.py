def chosen(household):
    household.refresh_from_db()
    return household.allergens, household.diets, household.sensitive_opt_ins


def test_the_page_saves_all_three_and_clears_what_is_unticked(shopper, household):
    ticked = {"allergens": ["soy", "milk"], "diets": ["vegan"], "sensitive_opt_ins": ["alcohol"]}
    assert shopper.post("/account/diet/", ticked).status_code == 302
    assert chosen(household) == (["milk", "soy"], ["vegan"], ["alcohol"])
    assert shopper.post("/account/diet/", {"diets": ["air"]}).status_code == 200
    assert chosen(household) == (["milk", "soy"], ["vegan"], ["alcohol"])
    shopper.post("/account/diet/", {})
    assert chosen(household) == ([], [], [])


def test_a_client_changes_only_the_lists_that_it_sends(api, household):
    def put(**lists):
        return api.put("/api/v1/household/", lists, format="json").status_code

    assert put(allergens=["soy"], diets=["vegan", "halal", "vegan"]) == 200
    assert (put(sensitive_opt_ins=["tobacco"]), put(), put(diets=["air"])) == (200, 200, 400)
    assert chosen(household) == (["soy"], ["halal", "vegan"], ["tobacco"])


def test_a_guest_is_sent_to_sign_in(client, db):
    assert "login" in client.get("/account/diet/").url
