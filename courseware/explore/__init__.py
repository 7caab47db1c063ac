"""What `courseware explore` computes and shows, apart from any screen."""
