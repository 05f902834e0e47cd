"""The database itself refuses to change or delete a payment or a refund."""

from django.db import migrations

CREATE = """
CREATE FUNCTION payments_refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = 'rows of ' || TG_TABLE_NAME || ' are only ever added';
END $$;

CREATE TRIGGER payment_never_edited BEFORE UPDATE OR DELETE ON payments_payment
FOR EACH ROW EXECUTE FUNCTION payments_refuse_edit();

CREATE TRIGGER refund_never_edited BEFORE UPDATE OR DELETE ON payments_refund
FOR EACH ROW EXECUTE FUNCTION payments_refuse_edit();
"""


class Migration(migrations.Migration):
    dependencies = [("payments", "0001_initial")]

    operations = [migrations.RunSQL([CREATE], "DROP FUNCTION payments_refuse_edit CASCADE")]
