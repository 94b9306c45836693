# A team of your own. Each role is a prompt file and a line here; the first is the lead.
# Like a Makefile, this file names commands that agentteam will run: read one that you did not write.

workspace: ai_team
agent: claude
permissions: inherit # the agent's own setting; or ask, edits, auto, bypass
allow: [] # commands that need no dialog

roles:
  LEAD01:
    prompt: ai_team/roles/LEAD-01.md
    owns: [] # what it may change: nothing
  WORK01:
    prompt: ai_team/roles/WORK-01.md
    check: [] # run when the role says that it is done

workflows:
  task:
    steps:
      - { id: work, role: WORK01, prompt: Do it. }
      - { id: review, role: LEAD01, on_fail: work, prompt: Check the result against the request. }
