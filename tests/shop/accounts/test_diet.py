from shop.accounts.diet import set_diet


def chosen(household):
    household.refresh_from_db()
    return household.allergens, household.diets, household.sensitive_opt_ins


def test_the_page_saves_all_three_and_clears_what_is_unticked(shopper, household):
    ticked = {"allergens": ["soy", "milk"], "diets": ["vegan"], "sensitive_opt_ins": ["alcohol"]}
    assert shopper.post("/account/diet/", ticked).status_code == 302
    assert chosen(household) == (["milk", "soy"], ["vegan"], ["alcohol"])
    assert shopper.post("/account/diet/", {"diets": ["air"]}).status_code == 200
    assert chosen(household) == (["milk", "soy"], ["vegan"], ["alcohol"])
    shopper.post("/account/diet/", {f"initial-{name}": ticked[name] for name in ticked})
    assert chosen(household) == ([], [], [])


def test_an_old_tab_does_not_undo_what_another_member_ticked(shopper, household):
    set_diet(household, allergens=["soy"])
    assert 'name="initial-allergens" value="soy"' in shopper.get("/account/diet/").text
    set_diet(household, allergens=["peanuts", "soy"], diets=["vegan"])
    shopper.post("/account/diet/", {"initial-allergens": ["soy"], "allergens": ["milk"]})
    assert chosen(household) == (["milk", "peanuts"], ["vegan"], [])


def test_a_client_changes_only_the_lists_that_it_sends(api, household):
    def put(**lists):
        return api.put("/api/v1/household/", lists, format="json").status_code

    assert put(allergens=["soy"], diets=["vegan", "halal", "vegan"]) == 200
    assert (put(sensitive_opt_ins=["tobacco"]), put(), put(diets=["air"])) == (200, 200, 400)
    assert chosen(household) == (["soy"], ["halal", "vegan"], ["tobacco"])


def test_a_guest_is_sent_to_sign_in(client, db):
    assert "login" in client.get("/account/diet/").url
