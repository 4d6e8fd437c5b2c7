ignoreScripts: true
# The host supplies Pi to its packages; installing their peers would add a second copy.
autoInstallPeers: false
# Pi installs packages with npm, and some rely on its flat layout.
nodeLinker: hoisted
