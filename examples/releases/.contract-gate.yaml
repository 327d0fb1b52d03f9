compatibility: {mode: backward}
releases: "v*"
