"""The browser: finding one, installing Playwright, and driving both in a process of their own."""
