"""What a learner may see, as frozen data with no key in it. Every front end draws this."""
