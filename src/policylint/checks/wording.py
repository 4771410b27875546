"""Words that the messages of several checks share."""

from policylint.model.action import Decision

VERB = {Decision.ALLOW: "allows", Decision.ASK: "prompts for", Decision.DENY: "denies"}
