agents:
  responder:
    host: praisonai
    sources: [./skills]
    skills: ["@on-call"]
