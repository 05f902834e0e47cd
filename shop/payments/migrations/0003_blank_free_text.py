"""The one edit that is allowed: blanking the free text, when an account is deleted."""

from django.db import migrations

REPLACE = """
CREATE OR REPLACE FUNCTION payments_refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    free_text text := CASE TG_TABLE_NAME WHEN 'payments_payment' THEN 'reference' ELSE 'reason' END;
BEGIN
    IF TG_OP = 'UPDATE' AND to_jsonb(NEW) = to_jsonb(OLD) || jsonb_build_object(free_text, '') THEN
        RETURN NEW;
    END IF;
    RAISE check_violation USING MESSAGE = 'rows of ' || TG_TABLE_NAME || ' are only ever added';
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [("payments", "0002_never_edited")]

    operations = [migrations.RunSQL([REPLACE], migrations.RunSQL.noop)]
