# The trio: one to decide, one to build, one to review, and you approve the plan. You talk to ARCH01.
# Like a Makefile, this file names commands that agentteam will run: read one that you did not write.

workspace: ai_team
agent: claude
permissions: inherit # the agent's own setting; or ask, edits, auto, bypass
allow: [] # commands that need no dialog

isolation: worktree # each change is built on a branch of its own, and reaches yours when you merge it #if git
setup: [] # prepares a worktree, such as npm ci #if git
copy: [] # ignored files that a worktree needs, such as .env #if git
keep: [] # caches that may outlive a change, such as target #if git
limits: { checks: 1 } # checks take turns, as two may want the same port or database

roles:
  ARCH01:
    prompt: ai_team/roles/ARCH-01.md
    owns: [] # what it may change: nothing
  BUILD01:
    pool: 3 # BUILD01 to BUILD03. All but the first run only while there is work for them #if git
    prompt: ai_team/roles/BUILD-01.md
    accepts: [] # tasks only from workflows and from you
  REV01:
    prompt: ai_team/roles/REV-01.md
    accepts: []
    owns: []

workflows:
  feature:
    description: A change that is clear enough to brief.
    steps:
      - id: brief
        role: ARCH01
        sections: [Task, Files, What not to do, Acceptance criteria]
        prompt: Write the brief.
      - { id: plan, role: BUILD, owns: [], on_fail: brief, prompt: Say how you will build it. Change nothing yet. }
      - id: agree
        approve: true
        reads: [brief, plan]
        prompt: Approve the brief and the plan before anything is built.
      - id: build
        role: BUILD
        reads: [brief, plan]
        check: [] # run when the role says that it is done
        sections: [Files, Risks]
        prompt: Build what the approved plan says.
      - { id: review, role: REV01, reads: [brief, build], on_fail: build, prompt: Review the change against the brief. }
      - id: decide
        role: ARCH01
        reads: [brief, build, review]
        on_fail: build
        summary: true
        prompt: Decide whether this ships. The person reads your reply before they approve anything more.
      - id: deploy #if deploys
        role: BUILD
        approve: true
        reads: [build, review, decide]
        on_fail: build
        prompt: Deploy it as this project does, and check that it is healthy. If it is not deployed at all, say so and pass.
  solo:
    description: A small change, with one builder and the check.
    steps:
      - id: build
        role: BUILD
        check: [] # run when the role says that it is done
        sections: [Files, Risks]
        prompt: Build it and test it.
  research:
    description: A request that is too vague to brief yet.
    steps:
      - id: frame
        role: ARCH01
        prompt: Turn the request into a few questions whose answers would settle what to build.
      - { id: investigate, role: BUILD, owns: [], prompt: Answer each question with evidence. Change no source. }
      - id: challenge
        role: REV01
        reads: [frame, investigate]
        on_fail: investigate
        prompt: Check the evidence for each answer.
      - id: recommend
        role: ARCH01
        reads: [investigate, challenge]
        summary: true
        prompt: Recommend one course to the person, worded so that it could start the feature workflow.
