//! Executing a cell, and forwarding its output, pictures and input requests.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use jupyter_protocol::{
    DisplayData, ErrorOutput, ExecuteInput, ExecuteReply, ExecuteRequest, ExecutionCount,
    ExpressionResult, InputRequest, JupyterMessage, JupyterMessageContent as Content, Media,
    MediaType, ReplyError, ReplyStatus, StreamContent, Transient, UpdateDisplayData,
};
use qbide_compiler_core::source::{Encoding, SourceFile};
use qbide_display::frame::Frame;
use qbide_host::channel::FromProgram;
use qbide_host::console_protocol::{InputKind, Reply};

use super::Kernel;
use super::failure::{Failure, failure};
use super::program::{Cell, Program};
use super::session::Session;
use super::sockets::Channel;
use crate::debugger::{
    Command, Event, ExitReason, Location, Pause, PauseReason, ResumeMode, Value,
};
use crate::driver::Job;

impl Kernel {
    pub(super) async fn execute(
        &mut self,
        cell: &ExecuteRequest,
        request: &JupyterMessage,
    ) -> ExecuteReply {
        self.execution_count += usize::from(cell.store_history && !cell.silent);
        let execution_count = ExecutionCount::new(self.execution_count);
        let reply = ExecuteReply {
            execution_count,
            user_expressions: Some(Default::default()),
            ..Default::default()
        };
        let mut run = CellExecution {
            kernel: self,
            cell,
            request,
            pending_input: None,
            has_picture: false,
            lacks_input: false,
        };
        run.publish(ExecuteInput { code: cell.code.clone(), execution_count }).await;
        let error = match run.run().await {
            Ok(()) => {
                let user_expressions = Some(run.evaluate_user_expressions().await);
                return ExecuteReply { user_expressions, ..reply };
            }
            Err(error) => error,
        };
        let ReplyError { ename, evalue, traceback } = (*error).clone();
        run.publish(ErrorOutput { ename, evalue, traceback }).await;
        ExecuteReply { status: ReplyStatus::Error, error: Some(error), ..reply }
    }

    /// The program that would run `code` now.
    pub(super) fn build_program(&self, code: &str) -> (Program, Job) {
        let cell = Cell { number: self.execution_count, code: code.replace("\r\n", "\n") };
        let program = self.declared.program(cell, self.launcher.dialect);
        let job =
            self.launcher.create_job(SourceFile::from_text("", &program.text, Encoding::Utf8));
        (program, job)
    }
}

/// One cell, while it runs.
struct CellExecution<'a> {
    kernel: &'a mut Kernel,
    cell: &'a ExecuteRequest,
    request: &'a JupyterMessage,
    /// What the user has been asked for.
    pending_input: Option<InputKind>,
    has_picture: bool,
    /// The program was interrupted for wanting input that this client cannot give.
    lacks_input: bool,
}

fn report_internal_error(cause: impl std::fmt::Display) -> Failure {
    failure("Internal error", Some(&format!("{cause:#}")), [])
}

impl CellExecution<'_> {
    async fn run(&mut self) -> Result<(), Failure> {
        let (program, job) = self.kernel.build_program(&self.cell.code);
        program
            .mistakes(&job.analyze(false).map_err(report_internal_error)?.analysis)
            .map_or(Ok(()), Err)?;
        if self.kernel.session.is_none() {
            self.kernel.session =
                Some(Session::start(&self.kernel.launcher).await.map_err(report_internal_error)?);
        }
        for array in &program.redimensioned {
            self.send_command(Command::Execute { frame: 0, text: format!("ERASE {array}") })
                .await?;
        }
        let start = Location { file: job.main.clone(), line: 1, column: 1 };
        for command in [Command::Replace(Box::new(job)), Command::SetNextStatement(start)] {
            if let Event::Relocated(Err(refusal)) = self.send_command(command).await? {
                return Err(failure(&refusal.message, None, []));
            }
        }
        self.kernel.declared = program.declared.clone();
        let stop = self.send_command(Command::Resume(ResumeMode::Run)).await?;
        self.send_command(Command::Unwind).await?;
        self.convert_stop(stop, &program)
    }

    /// The values of the request's `user_expressions`, in the module's scope.
    async fn evaluate_user_expressions(&mut self) -> HashMap<String, ExpressionResult> {
        let mut results = HashMap::new();
        for (name, text) in self.cell.user_expressions.iter().flatten() {
            let result = match self.evaluate_expression(text).await {
                Ok(value) => {
                    let data = Media::new(vec![MediaType::Plain(value)]);
                    ExpressionResult::Ok { data, metadata: Default::default() }
                }
                Err(error) => {
                    let ReplyError { ename, evalue, traceback } = *error;
                    ExpressionResult::Error { ename, evalue, traceback }
                }
            };
            results.insert(name.clone(), result);
        }
        results
    }

    async fn evaluate_expression(&mut self, text: &str) -> Result<String, Failure> {
        let answer =
            self.send_command(Command::Evaluate { frame: 0, texts: vec![text.into()] }).await?;
        let Event::Values { mut rows, .. } = answer else { return Err(failure("Break", None, [])) };
        let row = rows.pop().ok_or_else(|| failure("Break", None, []))?;
        match row.value {
            Value::Number(text) => Ok(text),
            Value::String { start, length } if start.len() < length => Ok(format!("{start}...")),
            Value::String { start, .. } => Ok(start),
            Value::Aggregate(_) => Ok(row.ty),
            Value::Error(message) => Err(failure(&message, None, [])),
        }
    }

    fn convert_stop(&self, stop: Event, program: &Program) -> Result<(), Failure> {
        let main = self.kernel.launcher.name;
        match stop {
            Event::Paused(_) if self.lacks_input => {
                Err(failure("Input past end of file", Some("this client cannot ask for input"), []))
            }
            Event::Paused(Pause { reason: PauseReason::Error(report), .. })
            | Event::Ended(ExitReason::Failed(report)) => Err(program.fault(&report, main)),
            Event::Paused(Pause { reason: PauseReason::Break, frames }) => {
                Err(program.interruption(&frames, main))
            }
            _ => Ok(()),
        }
    }

    /// Sends a command, and serves the debuggee and the client until its reply arrives.
    async fn send_command(&mut self, command: Command) -> Result<Event, Failure> {
        let is_resuming = matches!(command, Command::Resume(_) | Command::Unwind);
        if let Some(session) = &self.kernel.session {
            session.debuggee.send(command);
        }
        while let Some(session) = self.kernel.session.as_mut().filter(|_| !self.kernel.is_shut_down)
        {
            tokio::select! {
                biased;
                _ = self.kernel.interrupts.recv() => session.interrupt(),
                (channel, message) = self.kernel.sockets.receive(true) => self.handle_client_message(channel, &message).await,
                event = session.events.recv() => {
                    self.publish_output().await;
                    match event.unwrap_or(Event::Closed(None)) {
                        Event::Message(message) => self.handle_program_message(message).await,
                        Event::Chained => {}
                        // A function in a user expression has ended the program.
                        Event::Ended(_) if !is_resuming => {}
                        Event::Closed(cause) => return self.report_exit(cause),
                        answer => return Ok(answer),
                    }
                }
                () = session.output.ready() => self.publish_output().await,
            }
        }
        Err(failure("Break", Some("the kernel is shutting down"), []))
    }

    fn report_exit(&mut self, cause: Option<String>) -> Result<Event, Failure> {
        let status = self.kernel.session.take().map(Session::kill);
        let cause = cause.or(status.map(|status| status.to_string())).unwrap_or_default();
        let note = "  Procedures are kept, but variables are gone.".to_owned();
        Err(failure("The program has ended", Some(&cause), [note]))
    }

    async fn handle_client_message(&mut self, channel: Channel, message: &JupyterMessage) {
        match (&message.content, &mut self.kernel.session) {
            (Content::InputReply(reply), Some(session)) => match self.pending_input.take() {
                Some(InputKind::Keys) if !reply.value.is_empty() => {
                    session.write_input(&reply.value)
                }
                Some(_) => session.write_input(&format!("{}\n", reply.value)),
                None => {}
            },
            (Content::InterruptRequest(_) | Content::ShutdownRequest(_), Some(session)) => {
                session.interrupt()
            }
            _ => {}
        }
        self.kernel.handle_request(channel, message).await;
    }

    async fn handle_program_message(&mut self, message: FromProgram) {
        match message {
            FromProgram::Frame(picture) => self.publish_picture(&picture).await,
            FromProgram::Console(Reply::InputRequired(pending_input, prompt))
                if self.cell.allow_stdin =>
            {
                self.pending_input = Some(pending_input);
                let question = InputRequest { prompt, password: false };
                self.kernel.sockets.send(Channel::Stdin, question, self.request).await;
            }
            FromProgram::Console(Reply::InputRequired(..)) => {
                self.lacks_input = true;
                self.kernel.session.iter().for_each(Session::interrupt);
            }
            _ => {}
        }
    }

    /// A cell has one picture, which changes in place.
    async fn publish_picture(&mut self, picture: &Frame) {
        let caption = format!("[a picture of {} by {} pixels]", picture.width, picture.height);
        let png = MediaType::Png(BASE64_STANDARD.encode(picture.to_png()));
        let (data, id) =
            (Media::new(vec![png, MediaType::Plain(caption)]), &self.request.header.msg_id);
        // Every video mode filled the same monitor, so most have pixels that are not square.
        let (width, height) = picture.native_size.unwrap_or((640, 480));
        let shown = serde_json::json!({ "width": width, "height": height });
        let metadata = [("image/png".to_owned(), shown)].into_iter().collect();
        if std::mem::replace(&mut self.has_picture, true) {
            self.publish(UpdateDisplayData { metadata, ..UpdateDisplayData::new(data, id) }).await;
        } else {
            let transient = Some(Transient { display_id: Some(id.clone()) });
            self.publish(DisplayData { data, metadata, transient }).await;
        }
    }

    async fn publish_output(&mut self) {
        let text = self.kernel.session.as_mut().map(|session| session.output.take());
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            self.publish(StreamContent::stdout(&text)).await;
        }
    }

    async fn publish(&mut self, content: impl Into<Content>) {
        if !self.cell.silent {
            self.kernel.sockets.publish(content, self.request).await;
        }
    }
}
