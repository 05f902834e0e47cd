from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("navigation", "0001_initial")]
    operations = [migrations.DeleteModel(name="StoredTree")]
