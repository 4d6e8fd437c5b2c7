// The most downloaded packages of Pi's catalog, in order.
export const TOP = `pi-mcp-adapter @vigolium/piolium pi-web-access @juicesharp/rpiv-ask-user-question
@juicesharp/rpiv-todo pi-lens @tintinweb/pi-subagents @ff-labs/pi-fff
pi-simplify @narumitw/pi-goal pi-goal-list-loop-audit pi-fabric
@gotgenes/pi-permission-system pi-background-tasks pi-hermes-memory @mjasnikovs/pi-task
@narumitw/pi-plan-mode pi-powerline-footer @juicesharp/rpiv-voice @howaboua/pi-codex-conversion
@narumitw/pi-lsp pi-readseek pi-hashline-edit-pro @llblab/pi-telegram
pi-agent-browser-native pi-prompt-template-model pi-landstrip pi-rtk-optimizer
pi-cc-extensions @narumitw/pi-statusline pi-goosedump pi-deepseek-search
@narumitw/pi-btw pi-ask-user @juicesharp/rpiv-web-tools pi-cursor-sdk
pi-provider-litellm pi-zentui pi-interview @alexanderfortin/pi-deepseek-usage
pi-harness-runtime @ollama/pi-web-search pi-web-search pi-mcp-extension
@gotgenes/pi-subagents pi-btw @amaster.ai/pi-image-gen pi-llama-cpp
@juicesharp/rpiv-advisor mitsupi`.split(/\s/)

/** What a run of a package's source showed, where no release of it could be installed. */
export const FROM_SOURCE = {
  '@vigolium/piolium': 'From source (0.0.9): completes a lite audit with a child agent, as under Pi',
  'pi-goal-list-loop-audit':
    'From source (0.35.29): completes a goal once its auditor, a child `pi`, approves, as under Pi',
  '@llblab/pi-telegram': 'From source (0.36.10): answers a message from a chat, as under Pi',
  '@narumitw/pi-goal': 'From source (0.53.0): goes on by itself until the goal is complete, as under Pi',
  '@narumitw/pi-plan-mode': 'From source (0.52.0): holds back writes until the mode ends, as under Pi',
  '@narumitw/pi-lsp': "From source (0.49.5): gives a language server's diagnostics, as under Pi",
  '@narumitw/pi-statusline': 'From source (0.49.12): loads, and draws its status line',
  '@narumitw/pi-btw': 'From source (0.55.1): loads',
  'pi-ask-user': "From source (0.14.0): gives the model the user's choice, as under Pi",
  'pi-hermes-memory':
    'From source (0.9.6): keeps a memory across a restart, as under Pi. Its native module must be built',
  'pi-rtk-optimizer':
    "From source (0.7.1): cleans a command's output, as under Pi. Its rewriting of commands was not run",
  mitsupi: 'From source (1.6.0): keeps a todo list, as under Pi',
}
