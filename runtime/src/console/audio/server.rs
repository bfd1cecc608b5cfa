//! A connection to a PulseAudio server, or to PipeWire's PulseAudio service, with one stream.

use std::error::Error;
use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, CommandTag};
use qbide_machine::sound::{SAMPLE_RATE, Synth};

use super::config::{Address, ClientConfig};
use super::renderer::Renderer;
use crate::sys::socket::enable_credential_passing;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How much sound the server is asked to hold.
pub const LATENCY: Duration = Duration::from_millis(50);
/// A server that is silent for this long is disconnected. Waking a Bluetooth sink takes seconds.
const IO_TIMEOUT: Duration = Duration::from_secs(5);

/// Two samples of 16 bits.
const FRAME_SIZE: u32 = 4;

trait Socket: Read + Write {}
impl<T: Read + Write> Socket for T {}

pub struct Server {
    socket: Box<dyn Socket>,
    version: u16,
    channel: u32,
    /// How many frames the server has asked for.
    pub requested_count: u32,
}

impl Server {
    /// Connects to the first configured server that accepts a stream.
    pub fn connect() -> Option<Self> {
        let config = ClientConfig::load(|name| std::env::var_os(name));
        config.addresses.iter().find_map(|address| Self::connect_to(address, &config).ok())
    }

    fn connect_to(address: &Address, config: &ClientConfig) -> Result<Self> {
        let (socket, version) = (open_socket(address)?, protocol::MAX_VERSION);
        let mut server = Self { socket, version, channel: 0, requested_count: 0 };
        let reply: protocol::AuthReply =
            server.send_request(&Command::Auth(protocol::AuthParams {
                version,
                supports_shm: false,
                supports_memfd: false,
                cookie: config.cookie.clone(),
            }))?;
        server.version = version.min(reply.version);
        let mut properties = protocol::Props::new();
        properties.set(protocol::Prop::ApplicationName, c"qbide");
        server.send_request::<protocol::SetClientNameReply>(&Command::SetClientName(properties))?;

        let format = protocol::SampleFormat::S16Le;
        let target_length = FRAME_SIZE * Synth::time_to_position(LATENCY) as u32;
        let stream: protocol::CreatePlaybackStreamReply = server.send_request(
            &Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
                sample_spec: protocol::SampleSpec { format, channels: 2, sample_rate: SAMPLE_RATE },
                channel_map: protocol::ChannelMap::stereo(),
                sink_name: config.sink_name.clone(),
                buffer_attr: BufferAttr { target_length, ..BufferAttr::default() },
                flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
                ..Default::default()
            }),
        )?;
        Ok(Self {
            channel: stream.channel,
            requested_count: stream.requested_bytes / FRAME_SIZE,
            ..server
        })
    }

    fn send_request<T: CommandReply>(&mut self, command: &Command) -> Result<T> {
        protocol::write_command_message(&mut self.socket, 0, command, self.version)?;
        let packet = self.read_packet(&[CommandTag::Reply, CommandTag::Error])?;
        Ok(protocol::read_reply_message(&mut packet.as_slice(), self.version)?.1)
    }

    /// Sends the requested frames of `renderer`, and waits until the server requests more.
    pub fn play_frames(&mut self, renderer: &mut Renderer) -> Result<()> {
        let frames = renderer.render_frames(self.requested_count as usize);
        let samples: Vec<u8> = frames.flatten().flat_map(i16::to_le_bytes).collect();
        // The server treats an empty packet as a protocol error.
        if !samples.is_empty() {
            protocol::write_memblock(&mut self.socket, self.channel, &samples, 0)?;
        }
        let packet = self.read_packet(&[CommandTag::Request, CommandTag::PlaybackStreamKilled])?;
        match protocol::read_command_message(&mut packet.as_slice(), self.version)?.1 {
            Command::Request(request) => self.requested_count = request.length / FRAME_SIZE,
            _ => return Err("the server has removed the stream".into()),
        }
        Ok(())
    }

    /// Reads the next packet with one of `tags`, descriptor included. The server sends
    /// notifications at any time, and the crate's readers would leave part of one unread.
    fn read_packet(&mut self, tags: &[CommandTag]) -> Result<Vec<u8>> {
        loop {
            let mut packet = vec![0; protocol::DESCRIPTOR_SIZE];
            self.socket.read_exact(&mut packet)?;
            let length = protocol::read_descriptor(&mut packet.as_slice())?.length;
            (&mut self.socket).take(length.into()).read_to_end(&mut packet)?;
            // The payload starts with a type byte and the command's number.
            let number = packet.get(protocol::DESCRIPTOR_SIZE + 1..).and_then(<[u8]>::first_chunk);
            if tags.iter().any(|&tag| number == Some(&(tag as u32).to_be_bytes())) {
                return Ok(packet);
            }
        }
    }
}

fn open_socket(address: &Address) -> io::Result<Box<dyn Socket>> {
    match address {
        Address::Unix(path) => {
            let socket = UnixStream::connect(path)?;
            socket.set_read_timeout(Some(IO_TIMEOUT))?;
            socket.set_write_timeout(Some(IO_TIMEOUT))?;
            // The server accepts this user's credentials instead of a cookie.
            enable_credential_passing(&socket);
            Ok(Box::new(socket))
        }
        Address::Tcp { host, port } => {
            let socket = (host.as_str(), *port)
                .to_socket_addrs()?
                .find_map(|address| TcpStream::connect_timeout(&address, IO_TIMEOUT).ok())
                .ok_or(io::ErrorKind::ConnectionRefused)?;
            socket.set_read_timeout(Some(IO_TIMEOUT))?;
            socket.set_write_timeout(Some(IO_TIMEOUT))?;
            socket.set_nodelay(true)?;
            Ok(Box::new(socket))
        }
    }
}
