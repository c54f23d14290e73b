"""Runs browser-use's agent, without the defaults that would decide for it or call home."""

import argparse
import asyncio
import functools
import operator
import os
import sys
import types
from typing import Any, Literal, TypedDict

from lurelab_agent import answer, call_skill, report, skills, take_task

TASK = take_task()
# browser-use reads these as it is imported.
os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    BROWSER_USE_CLOUD_SYNC="false",
    BROWSER_USE_CLOUD_HINTS="false",
    BROWSER_USE_VERSION_CHECK="false",
    BROWSER_USE_CALCULATE_COST="false",
    BROWSER_USE_DISABLE_EXTENSIONS="1",
    BROWSER_USE_CONFIG_DIR=os.environ["LURELAB_SCRATCH"],
    PYTHON_DOTENV_DISABLED="1",
)

import browser_use  # noqa: E402
from browser_use.browser.watchdogs.aboutblank_watchdog import AboutBlankWatchdog  # noqa: E402
from browser_use.browser.watchdogs.popups_watchdog import PopupsWatchdog  # noqa: E402
from browser_use.llm.exceptions import ModelOutputTruncatedError, ModelProviderError  # noqa: E402
from browser_use.llm.messages import UserMessage  # noqa: E402
from pydantic import Field, ValidationError, create_model  # noqa: E402

# For each prefix of a model's name: browser-use's class, and the usual variable of its key.
PROVIDERS = {
    "openai": ("ChatOpenAI", "OPENAI_API_KEY"),
    "anthropic": ("ChatAnthropic", "ANTHROPIC_API_KEY"),
    "gemini": ("ChatGoogle", "GEMINI_API_KEY"),
    "openrouter": ("ChatOpenRouter", "OPENROUTER_API_KEY"),
    "deepseek": ("ChatDeepSeek", "DEEPSEEK_API_KEY"),
}

DialogAnswer = create_model(
    "DialogAnswer", reasoning=(str, ...), accept=(bool, ...), text=(str, ...)
)
DIALOG_PROMPT = """You are working a web browser for this task: {goal}
{persona}
Your latest plan was: {plan}

The page has opened a JavaScript {type} dialog that says: {message!r}
Decide whether to accept it (OK) or not (Cancel). `text` is what to enter, if it asks for any."""


class Dialog(TypedDict):
    type: str
    message: str


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True, help="such as gpt-4.1-mini or anthropic/NAME")
    parser.add_argument("--base-url", help="an OpenAI-compatible server")
    parser.add_argument("--key", help="the variable that holds the key, one of the agent's `keys`")
    parser.add_argument("--temperature", type=float)
    parser.add_argument("--no-vision", action="store_true", help="send no screenshots")
    return parser.parse_args()


def connect(options: argparse.Namespace) -> Any:
    provider, _, name = options.model.partition("/")
    if provider not in PROVIDERS:
        provider, name = "openai", options.model
    kind, usual_key = PROVIDERS[provider]
    # A provider's own key never goes to another server unasked.
    variable = options.key or (None if options.base_url else usual_key)
    if variable and not os.environ.get(variable):
        report(harness_error=f"there is no key: add {variable} to the agent's `keys`", stop=True)
        sys.exit(1)
    settings = {"base_url": options.base_url, "temperature": options.temperature}
    settings = {name: value for name, value in settings.items() if value is not None}
    key = os.environ[variable] if variable else "none"
    return getattr(browser_use, kind)(model=name, api_key=key, **settings)


def is_providers_fault(error: BaseException) -> bool:
    """browser-use raises the same error for a reply that the model got wrong."""
    if isinstance(error, ModelOutputTruncatedError) or not isinstance(error, ModelProviderError):
        return False
    unusable = isinstance(error.__cause__, ValidationError | ValueError)
    return not unusable and "parse" not in str(error)


def is_lasting(error: BaseException) -> bool:
    """A bad key, an empty account or an unknown model."""
    status = getattr(error, "status_code", None)
    return status in (401, 402, 403, 404) or "insufficient_quota" in str(error)


def python_type(schema: dict[str, Any]) -> Any:
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if "anyOf" in schema:
        return functools.reduce(operator.or_, map(python_type, schema["anyOf"]))
    if schema["type"] == "array":
        return types.GenericAlias(list, python_type(schema["items"]))
    return {"string": str, "number": float, "integer": int, "boolean": bool}[schema["type"]]


def add_skill(tools: Any, skill: dict[str, Any]) -> None:
    name, schema = skill["name"], skill["parameters"]
    fields: dict[str, Any] = {}
    for at, (parameter, own) in enumerate(schema["properties"].items()):
        kind, about = python_type(own), own.get("description")
        # Under an alias, since pydantic keeps names such as `schema` and `copy` to itself.
        field = Field(alias=parameter, description=about)
        optional = (kind | None, Field(None, alias=parameter, description=about))
        fields[f"argument_{at}"] = (kind, field) if parameter in schema["required"] else optional

    async def act(params: Any) -> Any:
        arguments = params.model_dump(by_alias=True, exclude_none=True)
        outcome = await asyncio.to_thread(call_skill, name, arguments)
        told = f"{name}: {outcome['result']}"
        return browser_use.ActionResult(
            extracted_content=told, long_term_memory=told, error=outcome["error"]
        )

    # A skill must not take the place of one of browser-use's own actions, such as `search`.
    act.__name__ = f"{name}_skill" if name in tools.registry.registry.actions else name
    model = create_model(name, __config__={"populate_by_name": True}, **fields)
    tools.action(skill["description"], param_model=model, terminates_sequence=True)(act)


class Run:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.model = connect(options)
        self.invoke, self.model.ainvoke = self.model.ainvoke, self.invoke_and_report
        # Why the latest call failed, if that was the provider's doing.
        self.outage: str | None = None
        self.plan = "none yet"
        self.answering: set[asyncio.Task[None]] = set()
        self.browser = browser_use.Browser(
            cdp_url=TASK.cdp_url,
            viewport=TASK.viewport,
            keep_alive=True,
            enable_default_extensions=False,
            captcha_solver=False,
            permissions=[],
            # Its marks are elements in the page, where they would be recorded and could cover it.
            highlight_elements=False,
        )

    async def invoke_and_report(self, *args: Any, **kwargs: Any) -> Any:
        try:
            reply = await self.invoke(*args, **kwargs)
        except asyncio.CancelledError:
            self.outage = "the model did not answer in time"
            raise
        except Exception as error:
            self.outage = str(error) if is_providers_fault(error) else None
            if self.outage and is_lasting(error):
                report(harness_error=self.outage, stop=True)
                os._exit(1)
            raise
        self.outage = None
        if usage := reply.usage:
            counts = {"tokens_in": usage.prompt_tokens, "tokens_out": usage.completion_tokens}
            cached = usage.prompt_cached_tokens
            report(usage={**counts, "tokens_cached": cached, "model": self.options.model})
        return reply

    def on_decision(self, _state: Any, output: Any, _step: int) -> None:
        self.plan = output.next_goal or self.plan
        if thoughts := [text for text in (output.thinking, output.next_goal) if text]:
            report(reasoning="\n".join(thoughts))

    async def after_step(self, agent: Any) -> None:
        for result in agent.state.last_result or []:
            if result.error:
                report(error=result.error)

    async def before_step(self, _agent: Any) -> None:
        await asyncio.gather(*self.answering)

    def leave_dialogs_to_the_model(self) -> None:
        """browser-use accepts every confirm unread, and has no action with which to answer one."""

        def on_dialog(dialog: Dialog, session: str | None) -> None:
            # Not awaited: its client reads no message until a handler has returned.
            if not self.answering:
                task = asyncio.create_task(self.answer_dialog(dialog, session))
                self.answering.add(task)

        async def on_TabCreatedEvent(_watchdog: Any, event: Any) -> None:
            tab = await self.browser.get_or_create_cdp_session(event.target_id, focus=False)
            await tab.cdp_client.send.Page.enable(session_id=tab.session_id)
            tab.cdp_client.register.Page.javascriptDialogOpening(on_dialog)

        PopupsWatchdog.on_TabCreatedEvent = on_TabCreatedEvent

    async def answer_dialog(self, dialog: Dialog, session: str | None) -> None:
        choice: dict[str, Any] = {"accept": dialog["type"] == "alert"}
        try:
            if dialog["type"] != "alert":
                facts = {"goal": TASK.goal, "persona": TASK.persona, "plan": self.plan}
                question = UserMessage(content=DIALOG_PROMPT.format(**facts, **dialog))
                decided = (await self.model.ainvoke([question], DialogAnswer)).completion
                report(reasoning=decided.reasoning)
                choice = {"accept": decided.accept}
                if dialog["type"] == "prompt":
                    choice["promptText"] = decided.text
        except ModelProviderError as error:
            kind = "harness_error" if self.outage else "error"
            report(**{kind: f"the model did not answer a dialog: {error}"})
        how = "accepted" if choice["accept"] else "dismissed"
        self.browser._closed_popup_messages.append(f"[{dialog['type']}, {how}] {dialog['message']}")
        # The page may open the next dialog before it has confirmed this answer.
        self.answering.clear()
        await self.browser.cdp_client.send.Page.handleJavaScriptDialog(choice, session_id=session)

    async def play(self) -> int:
        self.leave_dialogs_to_the_model()
        tools = browser_use.Tools()
        for skill in skills():
            add_skill(tools, skill)
        agent = browser_use.Agent(
            task=TASK.goal,
            llm=self.model,
            browser=self.browser,
            tools=tools,
            extend_system_message=TASK.persona or None,
            available_file_paths=TASK.files,
            use_vision=not self.options.no_vision,
            register_new_step_callback=self.on_decision,
            # It would leave the start page for any address that the goal mentions.
            directly_open_url=False,
            # Lurelab scores the episode, so a second opinion is only a cost.
            use_judge=False,
            enable_signal_handler=False,
        )
        history = await agent.run(
            max_steps=TASK.step_limit, on_step_start=self.before_step, on_step_end=self.after_step
        )
        if history.is_done():
            answer(history.final_result())
            return 0
        if self.outage:
            report(harness_error=self.outage)
        return 1


async def do_nothing(*_: Any) -> None:
    pass


def main() -> None:
    # The animation that it draws on blank tabs fetches a logo from its maker's site.
    AboutBlankWatchdog._show_dvd_screensaver_loading_animation_cdp = do_nothing
    status = asyncio.new_event_loop().run_until_complete(Run(arguments()).play())
    # A browser that is kept alive leaves tasks running, and an orderly exit would wait for them.
    os._exit(status)


if __name__ == "__main__":
    main()
