//! Decodes WAV, Ogg Vorbis, MP3 and FLAC a block at a time, so that opening a long piece of music
//! costs only a scan of its headers.

use std::io::Cursor;
use std::iter;

use lewton::inside_ogg::OggStreamReader;

/// The number of frames in a block of WAV or MP3.
const BLOCK_FRAME_COUNT: usize = 2048;

pub struct SoundStream {
    pub sample_rate: u32,
    pub channel_count: usize,
    /// As the headers state it. A damaged file has fewer.
    pub frame_count: u64,
    /// Interleaved samples. It ends at the first damaged block.
    pub blocks: Box<dyn Iterator<Item = Vec<i16>> + Send>,
}

/// Returns `None` if `file` is in none of the formats, or its headers are damaged.
pub fn open_sound(file: Vec<u8>) -> Option<SoundStream> {
    let stream = match file.first_chunk()? {
        b"RIFF" => open_wav(file),
        b"OggS" => open_vorbis(file),
        b"fLaC" => open_flac(file),
        _ if nanomp3::detect(&file) => open_mp3(file),
        _ => None,
    };
    stream.filter(|it| it.sample_rate > 0 && it.channel_count > 0 && it.frame_count > 0)
}

/// Converts a signed `sample` of `bit_count` bits to 16 bits.
fn scale_sample(sample: i32, bit_count: u32) -> i16 {
    (sample << 32u32.saturating_sub(bit_count).min(31) >> 16) as i16
}

fn open_wav(file: Vec<u8>) -> Option<SoundStream> {
    let file_size = file.len() as u64;
    let mut reader = hound::WavReader::new(Cursor::new(file)).ok()?;
    let spec = reader.spec();
    let (channel_count, bit_count) = (usize::from(spec.channels), spec.bits_per_sample.into());
    // A writer that could not seek leaves the maximum length in the header.
    let frame_size = channel_count as u64 * u64::from(spec.bits_per_sample.div_ceil(8));
    let frame_count = u64::from(reader.duration()).min(file_size.checked_div(frame_size)?);
    let read_block = move || {
        let count = BLOCK_FRAME_COUNT * channel_count;
        let block: Vec<_> = match spec.sample_format {
            hound::SampleFormat::Int => {
                let samples = reader.samples().take(count).map_while(Result::ok);
                samples.map(|sample| scale_sample(sample, bit_count)).collect()
            }
            hound::SampleFormat::Float => {
                let samples = reader.samples::<f32>().take(count).map_while(Result::ok);
                samples.map(|sample| (sample * 32768.0) as i16).collect()
            }
        };
        (!block.is_empty()).then_some(block)
    };
    let blocks = Box::new(iter::from_fn(read_block));
    Some(SoundStream { sample_rate: spec.sample_rate, channel_count, frame_count, blocks })
}

fn open_vorbis(file: Vec<u8>) -> Option<SoundStream> {
    // The granule position in the header of the last page is the number of frames.
    let last_page = file.array_windows().rposition(|bytes| bytes == b"OggS\0")?;
    let frame_count = u64::from_le_bytes(*file.get(last_page + 6..)?.first_chunk()?);
    let mut reader = OggStreamReader::new(Cursor::new(file)).ok()?;
    Some(SoundStream {
        sample_rate: reader.ident_hdr.audio_sample_rate,
        channel_count: reader.ident_hdr.audio_channels.into(),
        frame_count,
        blocks: Box::new(iter::from_fn(move || reader.read_dec_packet_itl().ok()?)),
    })
}

fn open_flac(file: Vec<u8>) -> Option<SoundStream> {
    let mut reader = claxon::FlacReader::new(Cursor::new(file)).ok()?;
    let info = reader.streaminfo();
    let read_block = move || {
        let block = reader.blocks().read_next_or_eof(Vec::new()).ok()??;
        let indexes = (0..block.duration())
            .flat_map(|frame| (0..block.channels()).map(move |channel| (channel, frame)));
        let samples = indexes.map(|(channel, frame)| block.sample(channel, frame));
        Some(samples.map(|sample| scale_sample(sample, info.bits_per_sample)).collect())
    };
    Some(SoundStream {
        sample_rate: info.sample_rate,
        channel_count: info.channels as usize,
        frame_count: info.samples?,
        blocks: Box::new(iter::from_fn(read_block)),
    })
}

fn open_mp3(file: Vec<u8>) -> Option<SoundStream> {
    let mut reader = nanomp3::Reader::<_, i16>::new(Cursor::new(file)).ok()?;
    let (sample_rate, frame_count) = (reader.sample_rate(), reader.total_samples()?);
    let channel_count = usize::from(reader.channels()?.num());
    let read_block = move || {
        let mut block = vec![0; BLOCK_FRAME_COUNT * channel_count];
        let count = reader.read(&mut block).ok().filter(|&count| count > 0)?;
        block.truncate(count);
        Some(block)
    };
    let blocks = Box::new(iter::from_fn(read_block));
    Some(SoundStream { sample_rate, channel_count, frame_count, blocks })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode_wav(bits_per_sample: u16, samples: &[i32]) -> Vec<u8> {
        let sample_format = hound::SampleFormat::Int;
        let spec =
            hound::WavSpec { channels: 2, sample_rate: 8000, bits_per_sample, sample_format };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
        samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
        writer.finalize().unwrap();
        file.into_inner()
    }

    #[test]
    fn wav_samples_of_any_width_become_16_bits() {
        for (bit_count, samples) in
            [(8, [-128, 64]), (16, [-32768, 16384]), (24, [-1 << 23, 1 << 22])]
        {
            let stream = open_sound(encode_wav(bit_count, &samples)).unwrap();
            assert_eq!(
                (stream.sample_rate, stream.channel_count, stream.frame_count),
                (8000, 2, 1)
            );
            assert_eq!(stream.blocks.flatten().collect::<Vec<_>>(), [-32768, 16384]);
        }
    }

    #[test]
    fn a_truncated_file_is_refused_or_ends_early() {
        let file = encode_wav(16, &[7; 40]);
        for length in 0..file.len() {
            let stream = open_sound(file[..length].to_vec());
            assert!(stream.map_or(0, |it| it.blocks.flatten().count()) < 40);
        }
        for header in ["OggS\0", "fLaC", "ID3", "MThd"] {
            assert!(open_sound([header.as_bytes(), &[0xFF; 64]].concat()).is_none());
        }
    }
}
