"""The `[summaries]` section."""

from typing import Self

from pydantic import Field, model_validator

from brundage.config.base import HttpUrl, Section, Text
from brundage.config.channels import Token


class SummarySettings(Section):
    """Each paper's sentence is its authors' own, unless a language model is named here."""

    url: HttpUrl | None = Field(
        None,
        description="An OpenAI-compatible API, up to its /v1. It is sent the title and abstract "
        "of each chosen paper.",
        examples=["http://localhost:11434/v1"],
    )
    model: Text | None = Field(None, description="The model's name there.", examples=["gemma3"])
    api_key: Token | None = Field(None, description="If the API wants one.", examples=["..."])
    language: Text = Field("English", description="The language that the model writes in.")
    timeout: float = Field(60, gt=0, le=600, description="Seconds to wait for each sentence.")

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if (self.url is None) != (self.model is None):
            raise ValueError("give both url and model, or neither")
        if self.url is None and self.language.casefold() != "english":
            raise ValueError("language needs a url and a model: the authors' words are English")
        return self
