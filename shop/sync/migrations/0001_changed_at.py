"""The database notes when a row changes, so that no way of writing one can forget to."""

from django.db import migrations

CREATE = """
CREATE FUNCTION sync_note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.changed_at = statement_timestamp();
    RETURN NEW;
END $$;

CREATE TRIGGER product_changed BEFORE UPDATE ON catalogue_product
FOR EACH ROW EXECUTE FUNCTION sync_note_change();

CREATE TRIGGER order_changed BEFORE UPDATE ON orders_order
FOR EACH ROW EXECUTE FUNCTION sync_note_change();
"""


class Migration(migrations.Migration):
    dependencies = [("catalogue", "0003_changed_at"), ("orders", "0002_changed_at")]

    operations = [migrations.RunSQL([CREATE], "DROP FUNCTION sync_note_change CASCADE")]
