"""Says what each of Claude Code's tools does."""

from qc.agents import toolbox as does
from qc.base import ops

TOOLS = does.Toolbox(
    {
        "Bash": does.SHELL,
        "Read NotebookRead": does.READ,
        "Edit MultiEdit NotebookEdit": does.EDIT,
        "Write": does.CREATE,
        "Grep": does.SEARCH,
        "Glob": does.FIND,
        "LS": does.LIST,
        "LSP": does.INSPECT,
        "WebFetch WebSearch web_fetch web_search": does.WEB,
        "Agent Task": does.SUBAGENT,
        "SendMessage Workflow TeamCreate TeamDelete": does.DELEGATE,
        "EnterWorktree ExitWorktree": does.Tool(ops.GIT, ops.WRITE),
        "ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool": does.EXTERNAL_READ,
        "Artifact Projects RemoteTrigger": does.EXTERNAL,
        "Skill SlashCommand": does.INSTRUCTIONS,
        "Monitor PowerShell": does.RUN,
        "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet": does.TODO,
        "TaskOutput BashOutput AgentOutputTool ScheduleWakeup WaitForMcpServers": does.WAIT,
        """AskUserQuestion ToolSearch EnterPlanMode ExitPlanMode exit_plan_mode TaskStop KillBash
        KillShell CronCreate CronDelete CronList StructuredOutput ListAgents ReportFindings
        DeferredToolPlaceholder RefreshMcpTools ReadNotifications PushNotification ProposeSkills
        ProposeGoal ShowOnboardingRolePicker OfferChromeSetup SendUserMessage SendUserFile
        EndConversation advisor""": does.CHORE,
    },
    mcp_mark="mcp__",
)
