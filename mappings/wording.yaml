# Every word that the mirror writes. Keep the {placeholders} when you change one.

# Titles
root: {en: Memory, zh: 记忆}
map: {en: Map, zh: 图谱}
sources: {en: Searches behind the maps, zh: 图谱背后的搜索}
hub_map: {en: "Around {name}", zh: "{name} 周边"}
search: {en: "Search: {name}", zh: "搜索：{name}"}
resync: {en: Resync, zh: 重新同步}
inbox: {en: Inbox, zh: 收件箱}
review: {en: Review, zh: 待确认}
decisions: {en: Recent decisions, zh: 最近的决定}
facts: {en: Facts, zh: 事实}
undated: {en: Undated, zh: 无日期}
archive: {en: Archive, zh: 归档}

# Folders
root_text:
  en: "Your agent's memory as a graph. Start at the {map}, write in the {inbox}, and answer what is open in {review}."
  zh: "这里把智能体的记忆整理成图谱。从{map}看起，在{inbox}里记录，到{review}回答问题。"
root_heading: {en: To correct something, zh: 如何更正}
root_rename: {en: "Rename: change the note's title.", zh: 改名：修改笔记标题。}
root_retype: {en: "Change its type: drag the note to another type's folder.", zh: 改类型：把笔记拖到另一个类型的文件夹。}
root_link: {en: "Link or unlink: add or delete a relation, such as ~runs_on.", zh: 连接或断开：添加或删除关系，例如 ~runs_on。}
root_reject: {en: "Junk or a duplicate: tick “Not an entity”, or fill in “Merge into”.", zh: 无效或重复：勾选“不是实体”，或填写“合并到”。}
root_undo: {en: "Take any of it back under {decisions}.", zh: "以上操作都可以在{decisions}里撤销。"}
root_own: {en: "The notes are generated, so put your own words in a child note.", zh: 笔记正文是自动生成的，自己的内容请写在子笔记里。}
inbox_text:
  en: "Notes that you make under this one become facts shortly after you stop typing, and so do notes with the label #memory anywhere else. Your notes are never changed."
  zh: 在这里新建的子笔记，停止输入片刻后就会成为事实，笔记本身不会被改动。其他位置带有“#memory”标签的笔记也一样。
facts_text:
  en: One note for each fact, by month. Tick Helpful or Unhelpful on one to move its trust.
  zh: 每条事实一条笔记，按月存放。在事实上勾选“有用”或“没用”，即可调整它的可信度。
sources_text: {en: Each map draws the results of one of these saved searches., zh: 每张图谱画的是这里某个已保存搜索的结果。}
archive_text:
  en: These have left the memory. They are kept because you added to them, cloned them or linked to them, and are yours to delete.
  zh: 这些内容已不在记忆中。因为你补充、克隆或链接过它们，所以保留在此，可以随意删除。

# An entity
comma: {en: ", ", zh: 、}
aliases: {en: "also known as {names}", zh: "又名 {names}"}
via: {en: "via {name}", zh: "经 {name}"}
unrecorded: {en: none recorded, zh: 暂无记录}
more: {en: "and {count} more", zh: "另有 {count} 项"}
decided: {en: your decision, zh: 你的决定}
impact: {en: If it goes down, zh: 宕机的影响}
impact_direct: {en: Stops, zh: 直接中断}
impact_indirect: {en: Affected in turn, zh: 间接受影响}
history: {en: History, zh: 历史}
ended: {en: ended by, zh: 终止于}
entity_facts: {en: "Facts ({count})", zh: "事实（{count}）"}
reject: {en: Not an entity, zh: 不是实体}
merge_into: {en: Merge into, zh: 合并到}

# A fact
fact_id: {en: "Fact {id}", zh: "事实 {id}"}
about: {en: About, zh: 涉及}
taken_from: {en: From your note, zh: 来自笔记}
tags: {en: Tags, zh: 标签}
trust: {en: Trust, zh: 可信度}
votes: {en: "{helpful} helpful, {unhelpful} unhelpful", zh: "有用 {helpful} 次，没用 {unhelpful} 次"}
waiting: {en: not yet read by a model, zh: 模型尚未读取}
skipped: {en: not read, zh: 未读取}
helpful: {en: Helpful, zh: 有用}
unhelpful: {en: Unhelpful, zh: 没用}

# Retired notes and rescued edits
retired: {en: This is no longer in the memory. The note stays because you added to it or linked to it., zh: 它已不在记忆中。因为你补充或链接过这条笔记，所以保留。}
successor: {en: "It is now part of {name}.", zh: "现已并入 {name}。"}
removed_fact: {en: A removed fact, zh: 已删除的事实}
rescued: {en: "Your edit of {title}", zh: "你对“{title}”的修改"}
untitled: {en: New note, zh: 新建笔记}

# Resync
resync_now: {en: Resync now, zh: 立即重新同步}
resync_text:
  en: Tick the box to compare every note with the memory and repair what is missing or damaged.
  zh: 勾选上方的方框，即可逐条核对笔记，修复缺失或损坏的内容。
last_change: {en: Last change, zh: 最近一次更新}
changes: {en: "{at}: {created} created, {updated} updated, {retired} retired", zh: "{at}：新建 {created}，更新 {updated}，移除 {retired}"}
last_resync: {en: Last resync, zh: 最近一次重新同步}
resync_clean: {en: "{at}: everything was in order", zh: "{at}：一切正常"}
resync_repaired: {en: "{at}: notes repaired: {count}", zh: "{at}：修复了 {count} 条笔记"}
fact_counts: {en: "{total} in all, {waiting} waiting for a model", zh: "共 {total} 条，{waiting} 条等待模型读取"}
entities: {en: Entities, zh: 实体}
model: {en: Model, zh: 模型}
usage: {en: "{model}: {calls} calls, {tokens} tokens", zh: "{model}：调用 {calls} 次，{tokens} token"}
no_model: {en: none, zh: 未配置}
open_questions: {en: Open questions, zh: 待确认的问题}
attention: {en: Needs attention, zh: 需要处理}
failed: {en: Facts that could not be read, zh: 未能读取的事实}
held_deletions:
  en: "{count} notes are due to be deleted, which is over 30% of the mirror. If that is right, run: seraph-bridge sync --force"
  zh: "有 {count} 条笔记等待删除，超过镜像的 30%。确认无误请运行：seraph-bridge sync --force"
held_edits:
  en: "{count} notes were edited at once, so nothing has been done about them. Tick above to apply the edits or to discard them."
  zh: "有 {count} 条笔记同时被修改，目前尚未处理。请在上方勾选采纳或放弃这些修改。"
apply_edits: {en: Apply the edits, zh: 采纳这些修改}
discard_edits: {en: Discard the edits, zh: 放弃这些修改}
notices: {en: Requests that were not carried out, zh: 未执行的请求}
skipped_notes: {en: Notes that did not become facts, zh: 未成为事实的笔记}
skipped_protected: {en: it is protected, zh: 笔记受保护}
skipped_binary: {en: it is not text, zh: 不是文本}
skipped_too_large: {en: it is too large, zh: 内容过大}
skipped_unreadable: {en: Trilium could not give its text, zh: Trilium 无法提供其内容}
refused: {en: "{request}: {reason}", zh: "{request}：{reason}"}
refused_title:
  en: "“{old}” was retitled “{new}”, but its title is generated. To change a fact, tell your agent or use seraph-bridge edit."
  zh: "“{old}”被改名为“{new}”，但它的标题是自动生成的。要修改事实，请告诉智能体或使用 seraph-bridge edit。"
refused_move:
  en: "{name} was moved to a place that is no type's folder, so it is back in its own. To remove it, tick “Not an entity”."
  zh: "{name} 被移到了类型文件夹之外，已放回原处。想移除它请勾选“不是实体”。"
refused_taken:
  en: "{name} cannot be renamed {other}, which is already an entity. Review asks whether to merge them."
  zh: "{name} 不能改名为 {other}：已有同名实体。是否合并，请到“待确认”里回答。"
refused_merge: {en: "“Merge into” on {name} must name another entity's note.", zh: "{name} 的“合并到”必须指向另一个实体的笔记。"}
refused_stale: {en: "A request on “{name}” came too late: it is no longer in the memory.", zh: "“{name}”已不在记忆中，对它的请求未执行。"}
refused_answers: {en: "More than one answer was ticked on “{name}”; tick just one.", zh: "“{name}”勾选了多个答案，请只选一个。"}
refused_protected: {en: "“{name}” is protected, so it cannot be kept up to date. Unprotect it.", zh: "“{name}”受保护，无法更新。请取消保护。"}

# Review
review_text: {en: Open a question to answer or dismiss it. The next ones appear as these are settled., zh: 打开问题即可回答或忽略。处理之后会出现后续问题。}
no_questions: {en: There are no open questions., zh: 没有待确认的问题。}
same_thing: {en: "Are {name} and {other} the same thing?", zh: "{name} 和 {other} 是同一个东西吗？"}
evidence: {en: Evidence, zh: 依据}
answer_by_tick: {en: Tick an answer above., zh: 请在上方勾选答案。}
answer_by_fact: {en: "If you know, write it in a note under {inbox}.", zh: "如果你知道答案，请在{inbox}里写一条笔记。"}
dismiss: {en: Dismiss, zh: 忽略}
decisions_text: {en: Tick a decision above to take it back., zh: 在上方勾选某个决定，即可撤销它。}
no_decisions: {en: No decision has been made yet., zh: 还没有任何决定。}
undo: {en: "Undo {id}: {request}", zh: "撤销 {id}：{request}"}
undone: {en: undone, zh: 已撤销}

# Rulings
ruling_merge: {en: "Merge {name} into {other}", zh: "把 {name} 合并到 {other}"}
ruling_split: {en: "Split off {name} as {type}", zh: "把 {name} 的{type}角色拆分出来"}
ruling_rename: {en: "Rename {name} to {other}", zh: "把 {name} 改名为 {other}"}
ruling_retype: {en: "Set the type of {name} to {type}", zh: "把 {name} 的类型设为{type}"}
ruling_reject: {en: "{name} is not an entity", zh: "{name} 不是实体"}
ruling_keep: {en: "Keep {name}", zh: "保留 {name}"}
ruling_link: {en: "Link: {name} {relation} {other}", zh: "连接：{name} {relation} {other}"}
ruling_unlink: {en: "Unlink: {name} {relation} {other}", zh: "断开：{name} {relation} {other}"}
ruling_pin: {en: "Pin the description of {name}", zh: "固定 {name} 的描述"}
ruling_dismiss: {en: Dismiss a question, zh: 忽略一个问题}
ruling_cleanup: {en: The first clean-up, zh: 首次清理}
