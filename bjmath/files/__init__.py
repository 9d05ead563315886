"""Reading and writing files: charts, indices, tables of shoes and exported results."""
