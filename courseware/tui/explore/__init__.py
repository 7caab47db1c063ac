"""The playground of `courseware explore`."""
