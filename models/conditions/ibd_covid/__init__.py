"""COVID-19 in inflammatory bowel disease."""
