"""The database itself refuses to reserve more than is on hand.

A CHECK would also refuse a recount that finds less than is reserved, which has to be recorded.
"""

from django.db import migrations

CREATE = """
CREATE FUNCTION catalogue_refuse_oversell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = 'more is reserved than is on hand of ' || NEW.sku;
END $$;

CREATE TRIGGER product_not_oversold BEFORE UPDATE OF reserved ON catalogue_product
FOR EACH ROW WHEN (NEW.reserved > OLD.reserved AND NEW.reserved > NEW.stock)
EXECUTE FUNCTION catalogue_refuse_oversell();
"""


class Migration(migrations.Migration):
    dependencies = [("catalogue", "0001_initial")]

    operations = [migrations.RunSQL([CREATE], "DROP FUNCTION catalogue_refuse_oversell CASCADE")]
