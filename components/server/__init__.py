"""What the server does beside drawing pages, so that patient data end with their tab."""
